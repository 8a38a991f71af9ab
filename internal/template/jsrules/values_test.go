package jsrules

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const agentSource = `export class Agent {
  #luck = 7;
  constructor(con) { this.con = con; this.self = this }
  get hp() { return this.con * 2 }
  get broken() { throw new Error("unused") }
  isMajor(blow) { return blow * 2 >= this.hp }
  static luckOf(agent) { return agent.#luck }
}
export const luck = (agent) => Agent.luckOf(agent);`

func TestValues(t *testing.T) {
	for _, e := range []testCase{
		{"NaN in a name", `export const f = () => "NaNoWriMo"`, `{{ f }}`, "NaNoWriMo"},
		{"numbers", `export const a = 6 / 2, b = -0, c = 0.25, d = 5n, e = 2n ** 70n, f = 1e6 * 1.5`,
			`{{ a }} {{ b }} {{ c }} {{ add d 1 }} {{ e }} {{ f }} {{ range a }}.{{ end }}`,
			"3 0 0.25 6 1180591620717411303424 1500000 ..."},
		{
			"key order", `export const o = { z: 1, a: 2, m: 3 }`,
			`{{ range $k, $v := o }}{{ $k }}{{ $v }}{{ end }}`, "z1a2m3",
		},
		{"lists",
			`export const a = [1, [2]], s = new Set("bab"), t = Uint8Array.of(7); export function* g(n) { yield n; ` +
				`yield n + 1 }`,
			`{{ index a 1 0 }} {{ join "" s }} {{ first t }} {{ join "," (g 4) }}`, "2 ba 7 4,5"},
		{"map", `export const m = new Map([[10, "x"], [-2, "y"], ["k", "z"]]); export const kind = (v) => typeof v`,
			`{{ range $k, $v := m }}{{ kind $k }}{{ $v }} {{ end }}{{ index m -2 }} {{ m.k }} {{ len m }} {{ m.size }}`,
			"numberx numbery stringz y z 3 3"},
		{"map of objects", `export const m = new Map([[{ n: 1 }, 2]]), none = new Map()`,
			`{{ range $k, $v := m }}{{ $k.n }}{{ $v }}{{ end }}{{ if none }}!{{ end }}`, "12"},
		{
			"class", agentSource,
			`{{ $a := Agent 6 }}{{ $a.hp }} {{ $a.isMajor 6 }} {{ $a.self.self.con }} {{ luck $a }}`, "12 true 6 7",
		},
		{"iterable class",
			`export const deck = new (class { name = "Fate"; *[Symbol.iterator]() { yield 1; yield 2 } })()`,
			`{{ deck.name }} {{ join "+" deck }}`, "Fate 1+2"},
		{
			"toString", `export const d = (n) => ({ n, toString() { return n + "d6" } })`,
			`{{ d 2 }} {{ (d 2).n }}`, "2d6 2",
		},
		{"optional fields", `export const o = { a: undefined, b: null }, holes = [, 1]`,
			`{{ or o.a o.b o.c o.valueOf "none" }} {{ index holes 1 }}`, "none 1"},
		{"identity",
			`export const s = new Set(), a = [1, 2], o = {}, get = () => o, other = {}; export const which = (v) => ` +
				`[s, a, o].indexOf(v)`,
			`{{ which s }} {{ which a }} {{ which o }} {{ which (slice a 1) }} {{ eq o get }} {{ eq o other }}`,
			"0 1 2 −1 true false"},
		{"long arrays that change", `const rows = () => Array.from({ length: 200 }, () => [1]),
			die = { n: 1, toString() { return "d" + this.n } };
			export const t = { a: rows(), b: rows(), c: [...rows(), die], d: [...rows(), new Set()] };
			export const change = () => { t.a[5][0] = 2; t.b.pop(); die.n = 2; t.d[200].add(1); return " " }`,
			`{{ range 2 }}{{ index t.a 5 0 }},{{ len t.b }},{{ last t.c }},{{ len (last t.d) }}{{ change }}{{ end }}`,
			"1,200,d1,0 2,199,d2,1"},
		{"the word undefined", `export const a = "Its range is undefined."`, `{{ a }}`, "Its range is undefined."},
		{
			"functions", `export const adder = (n) => (m) => n + m, twice = (f, n) => f(f(n))`,
			`{{ call (adder 1) 2 }} {{ twice (adder 3) 1 }}`, "3 7",
		},
		{"template values", `export const json = (...args) => JSON.stringify(args).replaceAll('"', "")`,
			`{{ json 1 2.5 "a" true nil (list 1 (dict "z" 1 "__proto__" 2)) }}`,
			"[1,2.5,a,true,null,[1,{z:1,__proto__:2}]]"},
		{"data",
			"export const best = (arms) => arms.sort((a, b) => b.Bonus - a.Bonus)[0].Bonus + 10\n-- data/arms.csv " +
				"--\nName,Bonus\nAxe,+1\nBow,+2",
			`{{ best data.arms }} {{ (first data.arms).Bonus }} {{ add (first data.arms).Bonus 1 }}`, "12 +1 2"},
		{
			"odds",
			`export const hit = (odds) => odds.AtLeast(10) * 36 + " " + odds.Outcomes().length + " " + odds.Mean()`,
			`{{ hit (odds "2d6") }}`, "6 11 7",
		},
		{"default export", `export default { base: 2, twice() { return this.base * 2 } }`, `{{ twice }}`, "4"},
		{"default function", `export default function hitPoints(con) { return con * 2 }`, `{{ hitPoints 6 }}`, "12"},
		{"default class", `export default class Hero { hp = 3 }`, `{{ (Hero).hp }}`, "3"},
		{"super in a field", `class Foe { static TAGS = ["foe"]; bite() { return 2 } }
			class Rat extends Foe { static TAGS = super.TAGS.concat("small"); size = 3;
				damage = super.bite() * this.size; again = () => super.bite() }
			export const rat = () => [...Rat.TAGS, new Rat().damage, new Rat().again()].join(" ")`,
			`{{ rat }}`, "foe small 6 2"},
		{"order of English",
			`export const f = () => [[1, [2, [3]]].flat(Infinity).join(""), ["b", "É", "a"].sort((a, b) => ` +
				`a.localeCompare(b, "en-GB")).join(), Math.max.apply(null, [1, 2]), new Uint8Array([4]).length, ` +
				`[].join()]`,
			`{{ join " " f }}`, "123 a,b,É 2 1"},
		{"numbered keys", `export const o = { 1: "Head", 2: "Arm", Head: 1 }`, `{{ len o }}`, "3"},
		{
			"unused oddities",
			`export const a = Infinity, b = undefined, c = Symbol(), d = Promise.resolve(), ok = 1; export const e ` +
				`= []; e.push(e)`, `{{ ok }}`, "1",
		},
		{"built-ins", `console.log("x"); class L extends Array {}
			export const ok = () => [[].constructor === Array, [] instanceof Array, new L(2).map(String) instanceof L,
				Array(2).fill(1), "7".padStart(2, "0"),
				structuredClone({ m: new Map([[1, [2]]]) }).m.get(1)[0], new Date(0).getUTCFullYear()].join()`,
			`{{ ok }}`, "true,true,true,1,1,07,2,1970"},
	} {
		e.run(t, func(actual, expected string) bool { return actual == expected })
	}
}

func TestModules(t *testing.T) {
	for _, e := range []testCase{
		{"imports", `export * from "./lib/é b.js";
			export { default as j } from "./t.json" with { type: "json" }; export { c } from "./lib"
-- lib/é b.ts --
import type { Actor } from "foundry-types";
export enum Range { Near = 1, Far }
export const far = (n?: number): number => Range.Far + (n ?? 0);
-- lib/index.js --
module.exports = { c: 3 };
-- t.json --
{"z": 1, "a": 2}`, `{{ far }} {{ c }} {{ range $k, $_ := j }}{{ $k }}{{ end }}`, "2 3 za"},
		{"one copy of a module",
			"import { list } from './a.js'; import './sub/b.js'; export const n = list.length\n-- a.js --\nexport " +
				"const list = []\n-- sub/b.js --\nimport { list } from '../A.js'; list.push(1)",
			`{{ n }}`, "1"},
		{"BOM and CRLF", "\uFEFF#!/usr/bin/env node\r\nexport const a = `x\r\ny`.length\r\n", `{{ a }}`, "3"},
		{"merely defined", `export const ok = 1;
			export const roll = () => Math.random() + Date.now() + game.user.id + import.meta.url;
			export async function* chat(x) { await new Roll("1d6").evaluate(); await import("node:fs");
				await import("./" + x + ".js"); require("fs"); /a/dv.test("") }`, `{{ ok }}`, "1"},
		{"Foundry at the top level", `const { Mixin } = foundry.applications.api;
			export class Hero extends Actor { static BASE = 3; prepare() { super.prepare() } }
			class Sheet extends Mixin(foundry.applications.sheets.ActorSheetV2) {}
			Sheet.size = 4;
			Hooks.once("init", () => { throw new Error("never runs") });
			CONFIG.Actor.documentClass = Hero;
			export const base = () => Hero.BASE + Sheet.size + (typeof Hooks === "undefined" ? 10 : 0);`,
			`{{ base }}`, "17"},
		{"Foundry's sheets", `class Sheet extends foundry.applications.sheets.ActorSheetV2 {
				static DEFAULT_OPTIONS = foundry.utils.mergeObject(super.DEFAULT_OPTIONS, { tag: "form" });
				static PARTS = { ...super.PARTS, tabs: {} };
				static PREFIXES = [...super.PREFIXES, "GAME"];
			}
			class Tracker extends CombatTracker {}
			export const own = [...Object.keys(Sheet.PARTS), ...Sheet.PREFIXES]`, `{{ join " " own }}`, "tabs GAME"},
		{"enums",
			"export * from './e.ts'\n-- e.ts --\nexport enum Size { Tiny = -1, Small, Large, Big = Large, Infinity " +
				"= 9, Other = 'x' }",
			`{{ range $name, $n := Size }}{{ $name }}={{ $n }} {{ end }}{{ len Size }} {{ index Size 0 }}`,
			"Tiny=−1 Small=0 Large=1 Big=1 Infinity=9 Other=x 6 Small"},
		{
			"asks for Foundry first", `export const a = typeof Hooks === "undefined" && !globalThis.game`,
			`{{ a }}`, "true",
		},
	} {
		e.run(t, func(actual, expected string) bool { return actual == expected })
	}
}

func BenchmarkTenThousandFigures(b *testing.B) {
	root := writeProject(b, `export const hitPoints = (con, siz) => Math.ceil((con + siz) / 2);
		export const bands = (chance) => ({ special: [1, 2].map((n) => Math.ceil(chance / 5 / n))[0] })`)
	var chapter strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&chapter, "| {{ hitPoints %d 14 }} | {{ (bands %[1]d).special }} |\n", i)
	}
	for b.Loop() {
		if actual := expandTemplate(root, chapter.String()); !strings.HasSuffix(actual, "| 2507 | 1000 |") {
			b.Fatalf("%.200s", actual)
		}
	}
}

func TestDatesDoNotDependOnTheTimeZone(t *testing.T) {
	defer func(local *time.Location) { time.Local = local }(time.Local)
	time.Local = time.FixedZone("east", 9*60*60)
	const module = `export const f = () => [new Date(2020, 0, 1).getUTCDate(), new Date(0).getHours(),
		new Date("2020-01-01T03:00").getUTCHours(), new Date("2020-01-01").getHours(),
			new Date(0).toDateString()].join()`
	testCase{"dates", module, "{{ f }}", "1,0,3,0,Thu Jan 01 1970"}.run(t, isEqual)
}

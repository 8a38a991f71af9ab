package jsrules

import (
	"strings"
	"testing"
)

const foundrySystemSource = `import Sheet from "./sheet.vue";
import { Roller, FACES } from "some-roller";
import "./look.css";
const hard = game.settings.get("game", "hard"), [first] = CONFIG.statusEffects;
export const MODES = Object.keys(CONFIG.Dice.rollModes), target = hard ? 9 : 7,
	later = () => (hard && 9) || 7, effect = first;
export const LIMITS = foundry.utils.mergeObject({ low: 1 }, { high: 9 });
export const TABLE = Object.freeze({ armour: 3, name: game.i18n.localize("NAME"), most: CONST.MOST + 1 });
export const GAME = { sizes: [1, 2], costs: { a: 1 }, speeds: [3], ranks: {} };
for (const [key, cost] of Object.entries(CONFIG.costs)) GAME.costs[key] = cost;
function addSpeeds() { GAME.speeds.push(CONFIG.speed * 2) }
addSpeeds();
GAME.slug = "A b".slugify();
export class Roll extends Roller { static SIDES = 6; static MODE = CONST.MODE * 1; static twice(n) { return n * 2 } }
export const faces = FACES, sheet = () => new Sheet(),
	inFoundry = typeof game !== "undefined" || typeof Hooks !== "undefined";
export const lazy = () => import("./lazy.js");
-- sheet.vue --
-- look.css --
-- lazy.js --
export const n = CONFIG.n + 1`

func TestAValueThatNeedsFoundryFailsOnlyWhenUsed(t *testing.T) {
	testCase{"the rest", foundrySystemSource,
		`{{ LIMITS.high }} {{ TABLE.armour }} {{ len GAME.sizes }} {{ Roll.SIDES }} {{ Roll.twice 4 }} {{ inFoundry }}`,
		"9 3 2 6 8 false"}.run(t, isEqual)
	for template, expected := range map[string]string{
		"len MODES": "MODES: CONFIG.Dice.rollModes has no value here; Foundry VTT is not running while a book " +
			"is built, so pass the rule what it needs as an argument (at rules.mjs:5:",
		"target": "game is not defined; Foundry VTT is not running while a book is built, so pass the rule " +
			"what it needs as an argument (at rules.mjs:4:14)",
		"later":           "game is not defined",
		"effect":          "CONFIG.statusEffects has no value here",
		"TABLE.name":      "game is not defined",
		"TABLE.most":      "CONST.MOST has no value here",
		"len GAME.costs":  "CONFIG.costs has no value here",
		"len GAME.speeds": "CONFIG.speed has no value here",
		"GAME.slug":       "no member 'slugify'; Foundry VTT adds that",
		"Roll.MODE":       "CONST.MODE has no value here",
		"faces": `faces is made from "some-roller".FACES; it is no path of tsconfig.json and no package ` +
			`in node_modules`,
		"sheet": "sheet: ",
	} {
		testCase{template, foundrySystemSource, "{{ " + template + " }}", expected}.run(t, strings.Contains)
	}
	for _, e := range []testCase{
		{
			"stand-in as a rule", `export const t = foundry.utils.freeze({})`, `{{ t.x }}`,
			"t is made from foundry.utils.freeze()",
		},
		{"stand-in as a base", `export class Hero extends Actor {}`, `{{ Hero }}`, "Actor has no value here"},
		{"a guess", `export const target = CONFIG.hard ? 9 : 7`, `{{ target }}`, "CONFIG.hard has no value here"},
		{
			"another guess", `export const target = foundry.hard ? 9 : 7`, `{{ target }}`,
			"foundry.hard has no value here",
		},
		{
			"no helper", `export const f = () => foundry.utils.randomID()`, `{{ f }}`,
			"foundry.utils.randomID has no value here",
		},
		{
			"Node", `import { readFileSync } from "node:fs"; export const f = () => readFileSync("x")`, `{{ f }}`,
			"cannot import Node's built-ins or a URL (at rules.mjs:1:",
		},
		{
			"half merged", `export const t = { a: 1 }; foundry.utils.mergeObject(t, CONFIG.more)`, `{{ t.a }}`,
			"CONFIG.more has no value here",
		},
	} {
		e.run(t, strings.Contains)
	}
}

func TestCollectionCanBeExtended(t *testing.T) {
	const module = `class Bag extends Collection { get total() { return this.reduce((sum, n) => sum + n, 0) } }
		export const bag = () => new Bag([["a", 1], ["b", 2]])`
	const template = `{{ (bag).total }} {{ range $key, $n := bag }}{{ $key }}={{ $n }} {{ end }}`
	testCase{"collection", module, template, "3 a=1 b=2"}.run(t, isEqual)
}

func TestFoundryUtils(t *testing.T) {
	for _, test := range []struct{ code, expected string }{
		{`mergeObject({ a: { b: 1, c: 2 } }, { "a.c": 3, d: [4] })`, "{a:{b:1,c:3},d:[4]}"},
		{
			`mergeObject({ a: { b: 1 } }, { a: { b: 5, c: 3 }, d: 4 }, { insertKeys: false, overwrite: false })`,
			"{a:{b:1,c:3}}",
		},
		{`(c => [[...c], c.map((n) => n * 2), c.get("a"), c.size])(new foundry.utils.Collection([["a", 1], ["b", 2]]))`,
			"[[1,2],[2,4],1,2]"},
		{`mergeObject({ a: 1, b: 2 }, { "-=a": null }, { performDeletions: true })`, "{b:2}"},
		{`(o => [mergeObject(o, { a: 2 }, { inplace: false }), o])({ a: 1 })`, "[{a:2},{a:1}]"},
		{`[getProperty({ a: { b: [7] } }, "a.b.0"), getProperty({}, "a.b"), hasProperty({ a: { b: 0 } }, "a.b"), ` +
			`hasProperty({ a: 1 }, "a.b")]`, "[7,null,true,false]"},
		{`[expandObject({ "a.b": 1 }), flattenObject({ a: { b: { c: 1 } }, d: {} })]`, "[{a:{b:1}},{a.b.c:1,d:{}}]"},
		{
			`[isEmpty({}), isEmpty([0]), isEmpty(0), getType([]), getType({}), getType(null)]`,
			"[true,false,false,Array,Object,null]",
		},
		{
			`[diffObject({ a: 1, b: { c: 2, d: 3 } }, { a: 1, b: { c: 2, d: 4 } }), invertObject({ a: "b" })]`,
			"[{b:{d:4}},{b:a}]",
		},
		{
			`[isNewerVersion("1.10", "1.9"), isNewerVersion("1.2", "1.2"), Math.clamp(12, 0, 9), Array.fromRange(2, ` +
				`1)]`, "[true,false,9,[1,2]]",
		},
	} {
		module := `export function f() {
			const { isEmpty, getType, diffObject, invertObject, isNewerVersion } = foundry.utils;
			return JSON.stringify(` + test.code + `).replaceAll('"', "") }`
		testCase{test.code, module, "{{ f }}", test.expected}.run(t, isEqual)
	}
}

func TestRealModules(t *testing.T) {
	const labels = "\n-- lang/en.json --\n{\"GAME.Ability\": {\"Str\": \"Strength\"}, \"GAME\": {\"Level\": \"Level " +
		"{n}\"}}"
	for _, e := range []testCase{
		{"paths", `export { a } from "./src/a.js"
-- tsconfig.json --
{ "compilerOptions": { "baseUrl": ".", "paths": { "@utils/*": ["src/utils/*"], } } } // with a comment
-- src/tsconfig.json --
{ "extends": "../tsconfig.json" }
-- src/a.js --
import half from "@utils/half.js"; export const a = half(8)
-- src/utils/half.ts --
export default (n: number) => n / 2`, `{{ a }}`, "4"},
		{"packages", `import { d6 } from "@dice/core"; import old from "old"; export const n = d6 + old.n
-- node_modules/@dice/core/package.json --
{ "exports": { "import": "./esm/dice.js" } }
-- node_modules/@dice/core/esm/dice.js --
export const d6 = 6
-- node_modules/old/package.json --
{ "main": "lib" }
-- node_modules/old/lib/index.js --
module.exports = { n: 1 }`, `{{ n }}`, "7"},
		{"static members", `class Base { static STEP = 2; static get top() { return this.bonus(9) } }
			export default class Rank extends Base { name = "own"; hp = 3;
				static bonus(level) { return level + this.STEP } }
			export const all = { Rank }`,
			`{{ Rank.bonus 5 }} {{ Rank.top }} {{ all.Rank.bonus 1 }} {{ Rank.hp }} {{ Rank.name }}`, "7 11 3 3 own"},
		{"set-up", `export const most = CONFIG.most + "a b".words() + BONUS, later = () => CONFIG.most; Hooks.on("x")
-- setup.mjs --
globalThis.CONFIG = { most: 4 };
String.prototype.words = function () { return this.split(" ").length };
export const BONUS = 10`, `{{ most }} {{ later }}`, "16 4"},
		{"labels",
			`export const str = { label: "GAME.Ability.Str" }, name = game.i18n.localize(str.label), level = (n) => ` +
				`game.i18n.format("GAME.Level", { n })` + labels,
			`{{ localize str.label }} {{ name }} {{ level 3 }} {{ localize "GAME.Level" (dict "n" 4) }}`,
			"Strength Strength Level 3 Level 4"},
	} {
		e.run(t, isEqual)
	}
	for _, e := range []testCase{
		{
			"no such label", `export const a = 1` + labels, `{{ localize "GAME.Ability.St" }}`,
			`lang/en.json has no label "GAME.Ability.St"; did you mean "GAME.Ability.Str"?`,
		},
		{
			"the rest of game", `export const f = () => (game.user ? 1 : 2)` + labels, `{{ f }}`,
			"game.user has no value here",
		},
		{
			"bad labels", "export const a = 1\n-- lang/en.json --\n{\n,}", ``,
			"lang/en.json:2:1: a language file must be a JSON",
		},
		{
			"package outside", "export { a } from 'far'\n-- ../node_modules/far/index.js --\nexport const a = 1", ``,
			"leads outside the project",
		},
	} {
		e.run(t, strings.Contains)
	}
}

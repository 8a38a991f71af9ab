package jsrules

import (
	"strings"
	"testing"

	"rulebook/internal/template/rule"
)

const heroSource = `const fields = foundry.data.fields;
class FormulaField extends fields.StringField {
  static get _defaults() { return foundry.utils.mergeObject(super._defaults, { required: true, initial: "1d4" }) }
}
class Weapon extends foundry.abstract.DataModel {
  static defineSchema() { return { damage: new FormulaField(), heavy: new fields.BooleanField() } }
  get label() { return this.damage + "+" + this.parent.abilities.str.value }
}
export class Hero extends foundry.abstract.TypeDataModel {
  static LOCALIZATION_PREFIXES = [...super.LOCALIZATION_PREFIXES, "HERO"];
  static defineSchema() {
    const ability = () => new fields.SchemaField({
    	value: new fields.NumberField({ integer: true, min: 3, max: 18, initial: 10 }) });
    return {
      abilities: new fields.SchemaField({ str: ability(), con: ability() }),
      size: new fields.StringField({ choices: { small: "S", large: "L" }, initial: () => "small" }),
      level: new fields.NumberField({ required: true, nullable: false, positive: true, initial: 1 }),
      notes: new fields.HTMLField(), luck: new fields.NumberField({ required: true }),
      tags: new fields.SetField(new fields.StringField()),
      weapon: new fields.EmbeddedDataField(Weapon), spares: new fields.ArrayField(new fields.EmbeddedDataField(Weapon)),
    };
  }
  static migrateData(source) { source.level ??= source.lvl; return super.migrateData(source) }
  prepareBaseData() { this.hp = 4 }
  prepareDerivedData() { super.prepareDerivedData(); this.hp += this.abilities.con.value * this.level }
  get carry() { return this.abilities.str.value * 5 }
}
export function hp(con) {
  const hero = new Hero({ abilities: { con: { value: con } } });
  hero.prepareBaseData();
  hero.prepareDerivedData();
  return hero.hp;
}
export const json = (data) => JSON.stringify(new Hero(data)).replaceAll('"', "");`

func TestDataModels(t *testing.T) {
	for template, expected := range map[string]string{
		`{{ (Hero).hp }} {{ (Hero).carry }} {{ hp 12 }}`: "14 50 16",
		`{{ (Hero (dict)).hp }}`:                         "14",
		`{{ (Hero).weapon.label }}`:                      "1d4+10",
		`{{ (Hero (dict "lvl" "3" "abilities" (dict "con" (dict "value" 40)))).hp }}`:                   "58",
		`{{ (Hero (dict "abilities" (dict "str" (dict "value" 11.6)))).carry }}`:                        "60",
		`{{ range (Hero (dict "spares" (list (dict "damage" " 2d6 ")))).spares }}{{ .label }}{{ end }}`: "2d6+10",
		`{{ len (Hero (dict "tags" (list "a" "b" "a"))).tags }}`:                                        "2",
		`{{ json (dict "unknown" 1) }}`: "{abilities:{str:{value:10},con:{value:10}}," +
			"size:small,level:1,notes:,luck:null," +
			"tags:[],weapon:{damage:1d4,heavy:false},spares:[]}",
	} {
		testCase{"", heroSource, template, expected}.run(t, isEqual)
	}
	for template, expected := range map[string]string{
		`{{ Hero (dict "size" "huge") }}`: "the field size must be one of small, " +
			"large, not huge",
		`{{ Hero (dict "level" 0) }}`: "the field level must be positive, not 0",
		`{{ Hero (dict "abilities" (dict "str" (dict "value" "x"))) }}`: "the field abilities.str.value must be a " +
			"number",
	} {
		testCase{"", heroSource, template, expected}.run(t, strings.Contains)
	}
}

const settingsSource = `export const costs = { rope: 5 };
function registerSettings() {
  game.settings.register("g", "menu", { default: CONFIG.unknown + 1 });
  game.settings.register("g", "gritty", { name: game.i18n.localize("A") + "!", type: Boolean, default: false });
}
Hooks.once("init", async function () {
  const modes = Object.keys(CONFIG.Dice.rollModes);
  if (game.modules.get("other")?.active) return;
  costs.rope = 9;
  registerSettings();
  await loadTemplates([]);
});
game.settings.register("g", "bonus", { type: Number, default: "2" });
export const wounds = (n) => (game.settings.get("g", "gritty") ? n : n * 2) + game.settings.get("g", "bonus");
export const setting = (key) => game.settings.get("g", key);`

func TestSettings(t *testing.T) {
	for _, test := range []struct {
		settings           map[string]any
		template, expected string
	}{
		{nil, `{{ wounds 3 }} {{ costs.rope }}`, "8 5"},
		{map[string]any{"g.gritty": true, "g.bonus": int64(10)}, `{{ wounds 3 }}`, "13"},
		{map[string]any{"g.deck": map[string]any{"size": 52}}, `{{ (setting "deck").size }}`, "52"},
		{
			nil, `{{ setting "menu" }}`,
			`game.settings.get("g", "menu") is not defined; Foundry VTT is not running and no default`,
		},
		{map[string]any{"g.grity": true}, `{{ wounds 3 }}`, `has "g.grity", but the rules read "g.gritty"`},
	} {
		module := rule.Module{FileReference: plainModule.FileReference, Settings: test.settings}
		actual := expandWithModule(writeProject(t, settingsSource), module, test.template)
		if actual != test.expected && (len(test.expected) < 10 || !strings.Contains(actual, test.expected)) {
			t.Errorf("%v: got %s, expected %s", test.settings, actual, test.expected)
		}
	}
}

func TestSetupAssignmentsTakeEffect(t *testing.T) {
	const labels = "\n-- lang/en.json --\n{\"A\": \"a\"}"
	for setup, expression := range map[string]string{
		`globalThis.game.settings = { get: () => 6 }` + labels: `game.settings.get("g", "n")`,
		`globalThis.game.settings = { get: () => 6 }`:          `game.settings.get("g", "n")`,
		`game.settings.get = () => 6` + labels:                 `game.settings.get("g", "n")`,
		`game.i18n.lang = 6` + labels:                          `game.i18n.lang`,
		`Object.assign(game, { user: { level: 6 } })`:          `game.user.level`,
		`CONFIG.GAME = { n: 6 }`:                               `CONFIG.GAME.n`,
		`CONFIG.GAME ??= {}; CONFIG.GAME.Dice.n = 6`:           `CONFIG.GAME.Dice.n`,
		`foundry.utils.randomID = () => 6`:                     `foundry.utils.randomID()`,
	} {
		module := "export const early = " + expression + ", late = () => " + expression + "\n-- setup.mjs --\n" + setup
		testCase{expression, module, "{{ early }} {{ late }}", "6 6"}.run(t, isEqual)
	}
	const module = "export const f = () => CONFIG.other\n-- setup.mjs --\nCONFIG.GAME = {}"
	testCase{"the rest of CONFIG", module, "{{ f }}", "CONFIG.other has no value here"}.run(t, strings.Contains)
}

func TestFailedStatementInvalidatesWhatItMayModify(t *testing.T) {
	const prefix = `export const costs = { rope: 5, tools: [{ n: 1 }] }, other = { n: 2 }, saved = costs.tools[0];
		export const read = () => costs.rope + 1; const price = () => game.settings.get("g", "rope");` + "\n"
	for _, statement := range []string{
		`class Till { reprice(t, n) { t.rope = n } } new Till().reprice(costs, price())`,
		`class Till { static reprice() { costs.rope = price() } } Till.reprice()`,
		`class Base { constructor(t) { t.rope = price() } } class Till extends Base {} new Till(costs)`,
		`class Till { constructor(t) { this.t = t } reprice(n) { this.t.rope = n } } const till = new Till(costs); ` +
			`till.reprice(price())`,
		`const api = { reprice(n) { costs.rope = n } }; api?.reprice(price())`,
		`const alias = costs; for (const key of ["rope"]) alias[key] = price()`,
		`for (const table of [costs]) table.rope *= price()`,
		`[costs].forEach((table) => Object.assign(table, { rope: price() }))`,
		`const reprice = (t, n) => (t.rope = n); export const result = { n: reprice(costs, price()) }`,
		`function reprice() { [costs.rope] = [price()] } export const result = reprice()`,
		`class Till { static table = costs; static { this.table.rope = price() } }`,
		`CONFIG.costs = costs; CONFIG.costs.rope = price()`,
	} {
		for _, template := range []string{"{{ costs.rope }}", "{{ read }}"} {
			testCase{statement, prefix + statement, template, "Foundry VTT is not running"}.run(t, strings.Contains)
		}
		testCase{statement, prefix + statement, "{{ other.n }}", "2"}.run(t, isEqual)
	}
	testCase{"an alias of a part", prefix + `costs.tools.forEach((tool) => { tool.n = price() })`, "{{ saved.n }}",
		"Foundry VTT is not running"}.run(t, strings.Contains)
	for _, statement := range []string{
		`export const doubled = Object.entries(costs).map(([key, n]) => n * price())`,
		`function scale(t) { const out = {}; for (const k in t) out[k] = t[k] * price(); return out } export const ` +
			`x = scale(costs)`,
		`export const x = Object.keys(costs).reduce((all, key) => { all[key] = price(); return all }, {})`,
		`class View { constructor(t) { this.rope = t.rope * price() } } export const view = new View(costs)`,
		`costs.tax = price()`,
	} {
		testCase{statement, prefix + statement, "{{ costs.rope }}", "5"}.run(t, isEqual)
	}
}

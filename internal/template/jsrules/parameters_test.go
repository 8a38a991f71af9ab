package jsrules

import (
	"strings"
	"testing"
)

func TestMissingArgumentIsAnError(t *testing.T) {
	for _, module := range []string{
		`export const f = (str, limit) => str > limit ? 14 : 10`,
		`export const f = (str, limit) => limit || str > 12 ? 14 : 10`,
		`export function f(str, limit) { return str + (limit ? 2 : 0) }`,
		`export const f = (str, limit) => ({ str, limit })`,
		`export class f { #n = 1; get n() { return this.#n } constructor(str, limit) { this.big = str > limit } }`,
		`class Base { g() {} } class A extends Base { m(str, limit) { return super.g() || str > limit } } export ` +
			`const f = new A().m`,
		"export * from './a.ts'\n-- a.ts --\nexport const f = (str: number, limit: number) => str > limit",
	} {
		testCase{"", module, `{{ f 15 }}`, "a.md:1:4: f: argument 2 (limit) is missing"}.run(t, strings.Contains)
	}
}

func TestOptionalArgumentMayBeOmitted(t *testing.T) {
	for _, module := range []string{
		`export const f = (a, b = 0) => a + b`,
		`export const f = (a, unused) => a`,
		`export const f = (a, b) => a + (b ?? 0)`,
		`export const f = (a, b) => a + (b || 0)`,
		`export const f = (a, b) => b?.n ? 0 : a`,
		`export const f = (a, b) => b === undefined ? a : a + b`,
		`export const f = (a, b) => typeof b === "number" ? a + b : a`,
		`export function f(a, b) { b ??= 0; return a + b }`,
		"export * from './a.ts'\n-- a.ts --\n\nexport function f(a: number, big?: boolean) { return big ? 0 : a }",
	} {
		testCase{"", module, `{{ f 15 }}`, "15"}.run(t, isEqual)
	}
}

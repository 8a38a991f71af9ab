package jsrules

import (
	"testing"

	"rulebook/internal/source"
)

func formatDeclaration(t *testing.T, fileName, text, name string) string {
	t.Helper()
	declarations, err := ListDeclarations(&source.File{Name: fileName, Text: text})
	if err != nil {
		t.Fatal(err)
	}
	for _, declaration := range declarations {
		if declaration.Name == name {
			return declaration.FormatCode()
		}
	}
	t.Fatalf("%s is not declared in %s", name, text)
	return ""
}

func TestDeclarationCodeIgnoresLayout(t *testing.T) {
	t.Parallel()
	const original = `export default class Actor { async hit(n) { await this.log('a', [n]); return n * 10 } }`
	expected := formatDeclaration(t, "a.mjs", original, "Actor.hit")
	const reformatted = `import {
			Base,
		} from "./base.js";
		const config = await load(import.meta.url);
		export class Actor extends Base {
			other() {}
			/** Applies damage. */
			async hit(n: number): Promise<number> {
				await this.log("a", [
					n, // the amount
				]);
				return (n * 1e1);
			}
		}
		export { config };`
	if actual := formatDeclaration(t, "a.ts", reformatted, "Actor.hit"); actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
	for _, method := range []string{
		`async hit(n) { await this.log('a', [n]); return n * 11 }`,
		`async hit(n) { await this.log('a', [n]); return n + 10 }`,
		`async hit(n) { await this.log('b', [n]); return n * 10 }`,
		`async hit(n) { this.log('a', [n]); return n * 10 }`,
		`async hit(n = 1) { await this.log('a', [n]); return n * 10 }`,
	} {
		if formatDeclaration(t, "a.mjs", "class Actor {"+method+"}", "Actor.hit") == expected {
			t.Errorf("%s equals the original", method)
		}
	}
}

func TestEachKindOfDeclarationIsListed(t *testing.T) {
	t.Parallel()
	const module = `export function a() { function inner() {} }
		export const b = () => 1, api = { c() {}, d: () => 1 };
		export const Mixin = (Base) => class extends Base { e() {} };
		export default class extends Item { static #f() {} get g() {} h = () => 1 }
		Actor.prototype.i = function () {};`
	for _, name := range []string{
		"a", "a.inner", "b", "api.c", "api.d", "Mixin.e", "exports.default.#f", "exports.default.g",
		"exports.default.h", "Actor.i",
	} {
		formatDeclaration(t, "a.js", module, name)
	}
}

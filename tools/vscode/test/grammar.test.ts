import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammars: Record<string, string> = {
  "text.html.markdown": `{"scopeName": "text.html.markdown", "patterns": []}`,
  "rulebook.action.injection": readFileSync(new URL("../syntaxes/action.json", import.meta.url), "utf8"),
};
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => textmate.parseRawGrammar(grammars[scope], "grammar.json"),
  getInjections: () => ["rulebook.action.injection"],
});

/** Returns each highlighted token of text as "text=first part of its scope". */
async function listTokens(text: string) {
  const grammar = await registry.loadGrammar("text.html.markdown");
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar!.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .map(({ startIndex, endIndex, scopes }) => `${line.slice(startIndex, endIndex)}=${scopes.at(-1)!.split(".")[0]}`)
      .filter((token) => !/=(text|meta|punctuation)$/.test(token));
  });
}

test("an action's tokens are highlighted, and the prose around it is not", async () => {
  assert.deepEqual(await listTokens(`if 3 {{- if $é := (skill "{{ }}" -30).Chance | ifs -}} end`), [
    "if=keyword", "$é=variable", ":==keyword", "skill=entity", `"{{ }}"=string`, "-30=constant", ".Chance=variable",
    "|=keyword", "ifs=entity",
  ]);
});

test("an unclosed action ends with its paragraph", async () => {
  assert.deepEqual(await listTokens("{{ add\n1\n\nprose"), ["add=entity", "1=constant"]);
});

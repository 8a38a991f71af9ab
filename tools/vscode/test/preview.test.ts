import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { findBookDirectory, PreviewServers } from "../src/preview.ts";

const root = join(import.meta.dirname, "../../..");
const book = join(root, "content", "contractors");

test("a file belongs to the nearest book above it", () => {
  assert.equal(findBookDirectory(join(book, "a", "b.md")), book);
  assert.equal(findBookDirectory(join(root, "README.md")), undefined);
});

test("a book gets one server, which stops with the extension", async (t) => {
  const servers = new PreviewServers(() => {});
  t.after(() => servers.dispose());
  const command = { program: join(root, "bin", "rulebook"), args: [] };
  const url = await servers.getURL(command, book);
  assert.equal(await servers.getURL(command, book), url);
  assert.match(await (await fetch(url)).text(), /Contractors/);
  servers.dispose();
  while (await fetch(url).then(() => true, () => false)) await setTimeout(20);
  await assert.rejects(servers.getURL(command, join(root, "missing")), /The preview exited.*missing/);
  await assert.rejects(servers.getURL({ program: join(root, "missing"), args: [] }, root), /set rulebook.command/);
});

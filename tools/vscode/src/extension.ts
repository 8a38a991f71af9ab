import { dirname } from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findBookDirectory, PreviewServers } from "./preview.ts";

/** The files whose unsaved text the server uses, or from which it finds references. */
const filePattern = "**/*.{md,markdown,tmpl,toml,js,mjs,cjs,ts,mts,go,csv,tsv,yaml,yml,json,css}";

let client: LanguageClient | undefined;

function getCommand() {
  const [program, ...args] = vscode.workspace.getConfiguration("rulebook").get<string[]>("command") ?? [];
  return { program: program ?? "rulebook", args, directory: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath };
}

async function restartClient() {
  await deactivate();
  const { program, args, directory } = getCommand();
  client = new LanguageClient("rulebook", "Rulebook", {
    command: program, args: [...args, "lsp"], options: { cwd: directory },
  }, { documentSelector: [{ scheme: "file", pattern: filePattern }] });
  await client.start().catch(() => {}); // The client reports a failure, and the commands must still be registered.
}

/** Returns the book of the active file, or else asks the user to choose one of the workspace's. */
async function chooseBook() {
  const activeFile = vscode.window.activeTextEditor?.document.uri;
  const activeBook = activeFile?.scheme === "file" ? findBookDirectory(activeFile.fsPath) : undefined;
  if (activeBook) return activeBook;
  const configFiles = await vscode.workspace.findFiles("**/book.toml", "**/{node_modules,testdata}/**");
  const books = configFiles.map(({ fsPath }) => dirname(fsPath)).sort();
  if (books.length === 0) throw new Error("This workspace has no book.toml.");
  return books.length === 1 ? books[0] : vscode.window.showQuickPick(books, { title: "Book to preview" });
}

export async function activate(context: vscode.ExtensionContext) {
  const log = vscode.window.createOutputChannel("Rulebook Preview");
  const previews = new PreviewServers((text) => log.append(text));
  async function openPreview() {
    const book = await chooseBook();
    if (!book) return;
    const url = await vscode.env.asExternalUri(vscode.Uri.parse(await previews.getURL(getCommand(), book)));
    await vscode.env.openExternal(url);
  }
  context.subscriptions.push(
    log,
    previews,
    vscode.commands.registerCommand("rulebook.openPreview", openPreview),
    vscode.commands.registerCommand("rulebook.restartServer", restartClient),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("rulebook") && restartClient()),
  );
  await restartClient();
}

export async function deactivate() {
  if (client?.isRunning()) await client.dispose();
}

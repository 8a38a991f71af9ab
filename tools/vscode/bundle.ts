// Bundles the extension into out/, with the licenses of the packages that the bundle includes.
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/extension.ts"], outfile: "out/extension.cjs", bundle: true, minify: true, metafile: true,
  platform: "node", format: "cjs", external: ["vscode"],
});
const packageDirectories = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
);
const licenses = [...packageDirectories].sort().map((directory) => {
  const [path] = globSync(`${directory}/[Ll][Ii][Cc][Ee][Nn][CScs][Ee]*`);
  if (!path) throw new Error(`${directory} has no license file`);
  return `${directory.split("node_modules/").at(-1)}\n\n${readFileSync(path, "utf8")}`;
});
writeFileSync("out/licenses.txt", licenses.join("\n\n"));

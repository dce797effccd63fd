// Bundles the extension, and copies in the files that it shares with the rest of the repository.

import { copyFile } from "node:fs/promises";
import { build } from "esbuild";

await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
await copyFile("../gridspec.tmLanguage.json", "dist/gridspec.tmLanguage.json");
await copyFile("../../../LICENSE", "LICENSE");

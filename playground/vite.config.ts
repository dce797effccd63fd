import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

/** `import text from "./file?gzip"` gives the file, compressed, in base64. A page on disk cannot fetch its neighbours. */
const gzip: Plugin = {
  name: "gzip",
  enforce: "pre",
  load(id: string): string | undefined {
    if (!id.endsWith("?gzip")) return undefined;
    const packed = gzipSync(readFileSync(id.slice(0, -"?gzip".length)), { level: 9 });
    return `export default "${packed.toString("base64")}"`;
  },
};

export default defineConfig({
  plugins: [gzip, viteSingleFile()],
  build: { modulePreload: false },
  server: { fs: { allow: [".."] } },
});

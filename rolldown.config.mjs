import { readFileSync } from "node:fs";
import { basename } from "node:path";

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));

// Core and runtime ship as one file for each entry: loading their many small modules would double the cold import.
export default {
  input: Object.values(exports).map((entry) => `src/${basename(entry.default, ".js")}.ts`),
  platform: "node",
  external: (id) => !/^(\.|\/|[a-z]:|src\/)/i.test(id),
  output: { dir: "dist", chunkFileNames: "shared/[name].js" },
  logLevel: "warn",
};

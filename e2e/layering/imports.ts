import { readdirSync } from "node:fs";
import { join } from "node:path";

const IMPORT = /^(?:import|export)\b(\s+type\b)?[^;"'`]*?"([^"]+)";|\bimport\(\s*"([^"]+)"/gm;

/** Every import in a source file, of types too. */
export function importsOf(text) {
  return [...text.matchAll(IMPORT)]
    .filter(([statement]) => /^import\b|\bfrom\s+"/.test(statement))
    .map(([, typeOnly, eager, lazy]) => ({ specifier: eager ?? lazy, isEager: Boolean(eager && !typeOnly) }));
}

/** The paths of a package's source files, without its tests. */
export function sourcesOf(folder) {
  const files = readdirSync(join(folder, "src"), { recursive: true }).filter((file) => /(?<!\.test)\.tsx?$/.test(file));
  return files.map((file) => join(folder, "src", file));
}

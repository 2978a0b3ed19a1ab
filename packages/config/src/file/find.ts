import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { NonokaError } from "@nonoka/core";

const NAMES = ["nonoka.yaml", "nonoka.yml", "nonoka.json"];

/** A file is taken as it is and a folder is looked in. With neither, the search goes up from the working directory. */
export function findConfig(path: string | undefined): string {
  const start = resolve(path ?? ".");
  if (path !== undefined && !statSync(start, { throwIfNoEntry: false })?.isDirectory()) return start;
  for (let folder = start; ; folder = dirname(folder)) {
    const [found, other] = NAMES.map((name) => join(folder, name)).filter((file) => existsSync(file));
    if (other) throw new NonokaError("invalid_config", `Both ${found} and ${other} exist. Remove one, or name one.`);
    if (found) return found;
    if (path !== undefined || folder === dirname(folder)) break;
  }
  throw new NonokaError(
    "invalid_config",
    `There is no nonoka.yaml, .yml or .json in ${start}${path === undefined ? " or above it" : ""}. Run "nonoka init" to create one, or give its path.`,
  );
}

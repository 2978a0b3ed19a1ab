// Installs the built packages as a user would get them, so that they use this folder's SQLite driver and zod.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKED, tarballOf } from "./tarballs.js";

const here = import.meta.dirname;
const { packageManager } = JSON.parse(readFileSync(join(here, "../../package.json"), "utf8"));

for (const name of PACKED) {
  const cwd = join(here, "../../packages", name.split("/")[1]);
  execFileSync("npm", ["exec", "--yes", "--", packageManager, "pack", "--out", tarballOf(name)], { cwd });
}
execFileSync("npm", ["install", "--no-save", "--no-package-lock", ...PACKED.map(tarballOf)], {
  cwd: here,
  stdio: "inherit",
});

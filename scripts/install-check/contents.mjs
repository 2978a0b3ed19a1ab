import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { manifestOf, packages, root } from "../workspace.mjs";

const REQUIRED = ["package.json", "README.md", "LICENSE"];
const ASSETS = /^(bin\.js$|load-prices\.cjs$|template\/|dist\/shared\/|dist\/studio\/page\/)/;

/** Each tarball passes publint, and holds nothing but its documents, its assets and what its sources compile to. */
export async function checkTarballs() {
  const faults = [];
  for (const { name, folder, tarball } of packages) {
    const pack = { tarball: new Uint8Array(readFileSync(tarball)).buffer };
    const { messages, pkg } = await publint({ pack, level: "suggestion" });
    const files = execFileSync("tar", ["-tzf", tarball], { encoding: "utf8" }).match(/(?<=^package\/).+/gm);
    const found = [
      ...messages.map((message) => formatMessage(message, pkg)),
      ...REQUIRED.filter((file) => !files.includes(file)).map((file) => `${file} is missing`),
      ...files.filter((file) => !belongs(file, folder)).map((file) => `${file} does not belong`),
    ];
    faults.push(...found.map((fault) => `${name}: ${fault}`));
  }
  assert.deepEqual(faults, []);
}

function belongs(file, folder) {
  if (REQUIRED.includes(file) || ASSETS.test(file)) return true;
  const [, module] = /^dist\/(.+)\.(?:js|d\.ts)$/.exec(file) ?? [];
  return module !== undefined && !module.endsWith(".test") && existsSync(join(folder, "src", `${module}.ts`));
}

/** The root must ask for exactly what the packages inside it ask for. */
export function checkFacadeDependencies() {
  const listed = (ranges) => Object.entries(ranges ?? {}).filter(([name]) => !name.startsWith("@nonoka/"));
  const lines = (entries) => [...new Set(entries.map((entry) => entry.join(" ")))].sort();
  // The command depends on every package, and so on each of their peers.
  const needed = packages.flatMap(({ manifest }) => listed(manifest.dependencies));
  assert.deepEqual(lines(listed(manifestOf(root).dependencies)), lines(needed));
}

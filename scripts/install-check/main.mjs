// Installs Nonoka outside the checkout in each way that docs/installing.md describes: pnpm run check:install [NAME...]
// It also follows the tutorial, and the recipes that need a project of their own.
// The git checks install the last commit, and the others the working tree.
import { checkFacadeDependencies, checkTarballs } from "./contents.mjs";
import { installs } from "./installs.mjs";
import { recipes } from "./recipes.mjs";
import { tutorial } from "./tutorial.mjs";

const checks = { contents: checkTarballs, facade: checkFacadeDependencies, ...installs, tutorial, ...recipes };
const asked = process.argv.slice(2);

for (const name of asked.length > 0 ? asked : Object.keys(checks)) {
  if (!Object.hasOwn(checks, name)) throw new Error(`There is no check "${name}". Try ${Object.keys(checks)}.`);
  const started = Date.now();
  await checks[name]();
  console.log(`ok ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
}

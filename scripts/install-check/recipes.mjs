// Follows the recipes that need a project of their own, with the commands and files on their pages.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { blocksOf } from "../code-blocks.mjs";
import { manifestOf, root } from "../workspace.mjs";
import { inProject } from "./project.mjs";

const ADDON = "node_modules/better-sqlite3/build/Release/better_sqlite3.node";

/** Runs a page's first commands, which install, and writes its files. Gives its last commands, which run it. */
function setUp(page, { folder, run, write }) {
  const blocks = blocksOf(readFileSync(join(root, "docs/recipes", page), "utf8"));
  const [install, ...later] = blocks.filter(({ language }) => language === "sh");
  rmSync(join(folder, "package.json"));
  // Compiling SQLite takes minutes, and the other checks do it. This one takes the workspace's build.
  run("env", "npm_config_ignore_scripts=true", "bash", "-ec", install.code);
  cpSync(join(root, "packages/store-sqlite", ADDON), join(folder, ADDON));
  for (const { file, code } of blocks.filter(({ file }) => file)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    write(file, code);
  }
  return later.at(-1);
}

export const recipes = {
  bundling: () =>
    inProject((project) => {
      const { folder, run } = project;
      const { code, output } = setUp("bundling.md", project);
      assert.equal(run("bash", "-ec", code), output);

      // Once more with nothing beside it but the addon and what that needs.
      const left = JSON.parse(run("npm", "query", "#better-sqlite3, #better-sqlite3 *"));
      for (const { location } of left)
        cpSync(join(folder, location), join(folder, "dist", location), { recursive: true });
      rmSync(join(folder, "node_modules"), { recursive: true });
      assert.equal(run("node", "dist/main.mjs"), output);
    }),

  nextjs: () =>
    inProject((project) => {
      const { folder, run } = project;
      const [build, start] = setUp("nextjs.md", project).code.trim().split("\n");
      const quietly = (...command) => run("env", "NEXT_TELEMETRY_DISABLED=1", ...command);
      quietly("bash", "-ec", build);

      assert.equal(start, "npx next start");
      const playwright = manifestOf(join(root, "apps/studio")).devDependencies["playwright-core"];
      run("npm", "install", "--ignore-scripts", `playwright-core@${playwright}`);
      cpSync(join(import.meta.dirname, "next-chat.mjs"), join(folder, "next-chat.mjs"));
      quietly("node", "next-chat.mjs");
    }),
};

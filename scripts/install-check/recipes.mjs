// Follows the recipes that need a project of their own, with the commands and files on their pages.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { blocksOf } from "../code-blocks.mjs";
import { libraries, manifestOf, root } from "../workspace.mjs";
import { inProject } from "./project.mjs";

const DRIVER = "node_modules/better-sqlite3";
const ADDON = `${DRIVER}/build/Release/better_sqlite3.node`;
// The price list is loaded only at its first use.
const USE_PRICES = `import { modelCatalog } from "@nonoka/extensions";
process.stdout.write(\`\${modelCatalog().contextWindow("openai/gpt-5") > 0}\\n\`);`;

const pageText = (page) => readFileSync(join(root, "docs/recipes", page), "utf8");

/** Runs a page's first commands, which install, and writes its files. Gives its last commands, which run it. */
function setUp(page, { folder, run, write }) {
  const blocks = blocksOf(pageText(page));
  const [install, ...later] = blocks.filter(({ language }) => language === "sh");
  rmSync(join(folder, "package.json"));
  // Compiling SQLite takes minutes, and the other checks do it. This one takes the workspace's build.
  run("env", "npm_config_ignore_scripts=true", "bash", "-ec", install.code);
  const store = join(root, "packages/store-sqlite");
  const { version } = manifestOf(join(store, DRIVER));
  if (manifestOf(join(folder, DRIVER)).version !== version)
    run("npm", "install", "--ignore-scripts", `better-sqlite3@${version}`);
  cpSync(join(store, ADDON), join(folder, ADDON));
  for (const { file, code } of blocks.filter(({ file }) => file)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    write(file, code);
  }
  return later.at(-1);
}

export const recipes = {
  bundling: () =>
    inProject((project) => {
      const { folder, run, write } = project;
      const { code, output } = setUp("bundling.md", project);
      assert.equal(run("bash", "-ec", code), output);
      renameSync(join(folder, "dist/main.mjs"), join(folder, "dist/recipe.mjs"));

      // The same build, of every library that the page does not except.
      const excepted = pageText("bundling.md").match(/(?<=^\| `@nonoka\/)[\w-]+/gm) ?? [];
      const names = libraries.map(({ name }) => name).filter((name) => !excepted.includes(name));
      run("npm", "install", "--ignore-scripts", ...names.map((name) => `./tarballs/${name}.tgz`));
      write("main.ts", names.map((name, at) => `export * as all${at} from "@nonoka/${name}";\n`).join("") + USE_PRICES);
      run("node", "build.js");

      // Both run with nothing beside them but the addon and what that needs.
      for (const { location } of JSON.parse(run("npm", "query", "#better-sqlite3, #better-sqlite3 *")))
        cpSync(join(folder, location), join(folder, "dist", location), { recursive: true });
      rmSync(join(folder, "node_modules"), { recursive: true });
      assert.equal(run("node", "dist/recipe.mjs"), output);
      assert.equal(run("node", "dist/main.mjs"), "true\n");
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

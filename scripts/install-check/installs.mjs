import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { manifestOf, packages, root } from "../workspace.mjs";
import { inProject } from "./project.mjs";
import { useCommand, useLibraries } from "./uses.mjs";

const { devDependencies } = manifestOf(root);
const CONSUMER_NEEDS = [
  ...["zod", "typescript", "@types/node"].map((name) => `${name}@${devDependencies[name]}`),
  // The types of @ai-sdk/provider import these without depending on them.
  "@types/json-schema@7",
];
const tarballOf = (name) => `./tarballs/${name}.tgz`;
const EVERY_TARBALL = packages.map(({ name }) => tarballOf(name));
const LIBRARIES_OF_CORE_AND_RUNTIME = ["@cfworker/json-schema", "croner", "tinyqueue", "zod"];

/** All that core, runtime and one provider may bring, apart from what the vendor's own SDK needs. */
function onlyWhatIsUsed(provider, sdk) {
  inProject(({ run }) => {
    const ours = ["core", "runtime", provider];
    run("npm", "install", ...ours.map(tarballOf));
    const brought = JSON.parse(run("npm", "query", `:root *:not([name="${sdk}"] *), [name="zod"]`));
    const expected = [...ours.map((name) => `@nonoka/${name}`), ...LIBRARIES_OF_CORE_AND_RUNTIME, sdk];
    assert.deepEqual(brought.map(({ name }) => name).sort(), expected.sort());
    run("node", "--input-type=module", "--eval", ours.map((name) => `import "@nonoka/${name}";`).join(""));
  });
}

export const installs = {
  minimal() {
    onlyWhatIsUsed("provider-openai", "openai");
    onlyWhatIsUsed("provider-anthropic", "@anthropic-ai/sdk");
    onlyWhatIsUsed("provider-ai-sdk", "@ai-sdk/provider");
  },

  npm: () =>
    inProject((project) => {
      project.run("npm", "install", ...EVERY_TARBALL, ...CONSUMER_NEEDS);
      useCommand(project);
      useLibraries(project, (name) => `@nonoka/${name}`);
    }),

  pnpm: () =>
    inProject((project) => {
      copyFileSync(join(project.folder, "tarballs/pnpm-workspace.yaml"), join(project.folder, "pnpm-workspace.yaml"));
      // Unhoisted, a package cannot reach a dependency that only another one declares.
      project.pnpm("add", "--config.hoist=false", ...EVERY_TARBALL, ...CONSUMER_NEEDS);
      useCommand(project);
      useLibraries(project, (name) => `@nonoka/${name}`);
    }),

  git: () =>
    inProject((project) => {
      project.run("npm", "install", `git+${pathToFileURL(root)}`, ...CONSUMER_NEEDS);
      useCommand(project);
      useLibraries(project, (name) => (name === "core" ? "nonoka" : `nonoka/${name}`));
    }),
};

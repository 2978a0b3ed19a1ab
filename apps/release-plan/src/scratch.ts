import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { git } from "./git.js";

const SETTINGS = {
  "user.name": "Release plan demo",
  "user.email": "demo@example.invalid",
  "commit.gpgSign": "false",
  "tag.gpgSign": "false",
  "core.hooksPath": ".git/hooks",
};

const CART_TEST = `import assert from "node:assert";
import { total } from "./packages/cart/index.js";
assert.equal(total([2, 3]), 5);
`;

/** A small repository with one release and two commits after it. */
export async function scratchRepository(): Promise<string> {
  const repo = await mkdtemp(join(tmpdir(), "release-plan-"));
  const commit = async (message: string, files: Record<string, string>): Promise<void> => {
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(repo, path)), { recursive: true });
      await writeFile(join(repo, path), text);
    }
    await git(repo, ["add", "--all"]);
    await git(repo, ["commit", "--file=-"], message);
  };

  await git(repo, ["init"]);
  for (const setting of Object.entries(SETTINGS)) await git(repo, ["config", ...setting]);
  await commit("feat: open the shop", {
    "package.json": JSON.stringify({ private: true, type: "module", scripts: { test: "node test.js" } }),
    "packages/cart/index.js": "export const total = (prices) => prices[0];\n",
    "packages/theme/index.js": 'export const colour = "teal";\n',
  });
  await git(repo, ["tag", "v1.0.0"]);
  await commit("fix(cart): add up every price", {
    "packages/cart/index.js": "export const total = (prices) => prices.reduce((a, b) => a + b, 0);\n",
    "test.js": CART_TEST,
  });
  await commit("feat(search): find products by name", {
    "packages/search/index.js": "export const find = (names, text) => names.filter((name) => name.includes(text));\n",
  });
  return repo;
}

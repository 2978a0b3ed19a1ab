import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { manifestOf, root } from "../../scripts/workspace.mjs";

/** A copy of the manifests and the changesets, on which `changeset version` can be run. */
function scratchWorkspace() {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-release-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const inside = (parent, base = root) => readdirSync(join(base, parent)).map((name) => join(parent, name));
  const manifests = [".", "e2e", "bench/scaling", ...inside("packages"), ...inside("apps")]
    .map((path) => join(path, "package.json"))
    .filter((path) => existsSync(join(root, path)));
  for (const path of [".changeset", "pnpm-workspace.yaml", ...manifests])
    cpSync(join(root, path), join(folder, path), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));

  return {
    addPackage(name) {
      const { version } = manifestOf(join(folder, "packages/core"));
      const manifest = { name: `@nonoka/${name}`, version, peerDependencies: { "@nonoka/core": "workspace:^" } };
      mkdirSync(join(folder, "packages", name));
      writeFileSync(join(folder, "packages", name, "package.json"), JSON.stringify(manifest));
    },
    /** Releases what is planned, with one more changeset. Gives the versions that the packages then have. */
    release(name, bump) {
      writeFileSync(join(folder, ".changeset/one-more.md"), `---\n"@nonoka/${name}": ${bump}\n---\n\nA change.\n`);
      execFileSync(process.execPath, ["node_modules/@changesets/cli/bin.js", "version"], { cwd: folder });
      return [...new Set(inside("packages", folder).map((path) => manifestOf(join(folder, path)).version))];
    },
  };
}

describe("a release", () => {
  it("of the planned changes gives all packages one version, below 1.0.0", () => {
    expect(scratchWorkspace().release("core", "patch")).toEqual([expect.stringMatching(/^0\.\d+\.\d+$/)]);
  });

  it("after that one goes up by what its changesets ask, and takes a new package along", () => {
    const workspace = scratchWorkspace();
    const minor = Number(workspace.release("core", "patch")[0].split(".")[1]);
    workspace.addPackage("newcomer");

    expect(workspace.release("mcp", "minor")).toEqual([`0.${minor + 1}.0`]);
    expect(workspace.release("newcomer", "patch")).toEqual([`0.${minor + 1}.1`]);
  });

  it("reaches 1.0.0 when a changeset asks for it", () => {
    expect(scratchWorkspace().release("core", "major")).toEqual(["1.0.0"]);
  });
});

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";

const MAIN = fileURLToPath(new URL("../dist/main.js", import.meta.url));

/** Runs the app once, which makes a scratch repository. */
function setUp(...first: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "release-plan-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const env = { PATH: process.env.PATH, HOME: folder, TMPDIR: folder, NONOKA_STORE: join(folder, "seeded.db") };
  const app = (...args: string[]) => {
    // The shell notes its id and then becomes the app, so that a git hook can kill it.
    const script = ["-c", 'echo $$ > "$HOME/pid"; exec "$@"', "sh", process.execPath, MAIN, ...args];
    const ran = spawnSync("sh", script, { cwd: folder, env, encoding: "utf8" });
    return { ...ran, session: /approve (\S+)/.exec(ran.stdout)?.[1] ?? "" };
  };
  const ran = app(...first);
  const repo = /Repository: (.*)/.exec(ran.stdout)?.[1] ?? "";
  const git = (...args: string[]) => execFileSync("git", args, { cwd: repo, env, encoding: "utf8" }).trim();
  return { ...ran, app, git, repo, folder };
}

it("releases a scratch repository, with the approval given by a second process", () => {
  const { status, stdout, git, folder } = setUp();

  expect(status).toBe(0);
  expect(stdout).toContain("Tagged v1.1.0.");
  expect(git("tag", "--list", "--format=%(contents)", "v1.1.0")).toBe(
    "v1.1.0\n\n- fix(cart): add up every price\n- feat(search): find products by name\n\nChanged packages: cart, search",
  );
  expect(existsSync(join(folder, "seeded.db"))).toBe(true);
});

it("tags nothing before approval, and then the commit that was approved", () => {
  const { status, session, app, git } = setUp("prepare");
  const approved = git("rev-parse", "HEAD");
  expect([status, git("tag")]).toEqual([3, "v1.0.0"]);
  git("commit", "--allow-empty", "-m", "later");

  expect([app("approve", session).status, app("approve", session).status]).toEqual([0, 0]);
  expect(git("rev-parse", "v1.1.0^{commit}")).toBe(approved);
});

it("tags nothing once rejected", () => {
  const { session, app, git } = setUp("prepare");

  expect(app("reject", session).status).toBe(1);
  app("approve", session);
  expect(git("tag")).toBe("v1.0.0");
});

it("finds its own tag after a kill -9 that came just as git made it", () => {
  const { session, app, repo } = setUp("prepare");
  const hook = '#!/bin/sh\nif [ "$1" = committed ]; then kill -9 "$(cat "$HOME/pid")"; fi\n';
  writeFileSync(join(repo, ".git/hooks/reference-transaction"), hook, { mode: 0o755 });

  expect(app("approve", session).signal).toBe("SIGKILL");
  expect(app("approve", session)).toMatchObject({ status: 0, stdout: expect.stringContaining("Tagged v1.1.0.") });
});

it("does not take somebody else's tag for its own", () => {
  const { session, app, git } = setUp("prepare");
  git("tag", "-m", "theirs", "v1.1.0");

  expect(app("approve", session)).toMatchObject({ status: 1, stderr: expect.stringContaining("already exists") });
});

it("keeps text from the repository as text", () => {
  const { app, git, repo } = setUp();
  const subject = "fix!: --force $(touch pwned) # \u001b[2J";
  git("commit", "--allow-empty", "-m", subject);

  app("approve", app("prepare", repo).session);

  expect(git("tag", "--list", "--format=%(contents)", "v2.0.0")).toContain("- fix!: --force $(touch pwned) # [2J\n");
});

it("stops before the approval when there is nothing new, a file is uncommitted or a test fails", () => {
  const { app, git, repo, folder } = setUp();
  const refusal = (text: string) => ({ status: 1, session: "", stderr: expect.stringContaining(text) });
  expect(app("prepare", repo)).toMatchObject(refusal("Nothing has been committed"));
  expect(app("prepare", folder)).toMatchObject(refusal("not a git repository"));

  git("commit", "--allow-empty", "-m", "chore: tidy");
  writeFileSync(join(repo, "packages/cart/index.js"), "export const total = () => 0;\n");
  expect(app("prepare", repo)).toMatchObject(refusal("Commit or remove these changes"));

  git("commit", "-am", "fix: make it all free");
  expect(app("prepare", repo)).toMatchObject(refusal("AssertionError"));
});

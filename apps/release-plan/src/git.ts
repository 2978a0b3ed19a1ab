import { execFile } from "node:child_process";

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
/** Set inside git hooks, where they would point git at another repository. */
const NO_OTHER_REPOSITORY = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** Runs a program with no shell, and gives its output. Free text goes in by `input`, never as an argument. */
export function run(program: string, args: string[], input = ""): Promise<string> {
  const options = { env: { ...process.env, ...NO_OTHER_REPOSITORY }, maxBuffer: MAX_OUTPUT_BYTES };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      error ? reject(new Error((stdout + stderr).trim() || error.message)) : resolve(stdout.trim()),
    );
    // A program may exit without reading. Its exit code says whether that was a failure.
    child.stdin?.on("error", () => {}).end(input);
  });
}

export function git(repo: string, args: string[], input?: string): Promise<string> {
  return run("git", ["-C", repo, ...args], input);
}

/** The entries of a log, which may hold any character but NUL. */
export async function gitLog(repo: string, args: string[]): Promise<string[]> {
  const log = await git(repo, ["log", "-z", "--no-show-signature", ...args]);
  return log.split("\0").filter(Boolean);
}

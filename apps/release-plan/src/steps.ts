import { tool } from "@nonoka/core";
import { z } from "zod";
import { git, gitLog, run } from "./git.js";

// Nothing that fits these can be taken for an option.
const VERSION = /^v\d+\.\d+\.\d+$/;
const version = z.string().regex(VERSION);
const commit = z.string().regex(/^[\da-f]{40,64}$/);
const range = z.string().regex(/^(refs\/tags\/v[\d.]+\.\.)?[\da-f]{40,64}$/);
const repo = z.string();

export const findHead = tool({
  name: "find_head",
  description: "Find the commit to release, and the release before it.",
  parameters: z.object({ repo }),
  execution: { readOnly: true },
  async run({ repo }) {
    const commit = await git(repo, ["rev-parse", "--verify", "HEAD"]);
    const tags = await git(repo, ["tag", "--no-column", "--sort=-version:refname", "--merged", commit]);
    const previous = tags.split("\n").find((tag) => VERSION.test(tag));
    return { commit, previous: previous ?? "v0.0.0", range: previous ? `refs/tags/${previous}..${commit}` : commit };
  },
});

export const listCommits = tool({
  name: "list_commits",
  description: "List the commits in a range, oldest first.",
  parameters: z.object({ repo, range }),
  execution: { readOnly: true },
  async run({ repo, range }) {
    const messages = await gitLog(repo, ["--reverse", "--no-merges", "--format=%B", range, "--"]);
    if (messages.length === 0) throw new Error("Nothing has been committed since the last release.");
    return messages.map((message) => ({
      subject: message.replace(/\n.*/s, "").replace(/\p{Cc}/gu, ""),
      breaking: /^\w+(\(.*\))?!:|\nBREAKING[ -]CHANGE:/.test(message),
    }));
  },
});

export const listPackages = tool({
  name: "list_packages",
  description: "List the folders under packages/ that changed in a range.",
  parameters: z.object({ repo, range }),
  execution: { readOnly: true },
  async run({ repo, range }) {
    const paths = await gitLog(repo, ["--name-only", "--no-renames", "--format=", range, "--", "packages"]);
    return [...new Set(paths.flatMap((path) => /^packages\/([^/]+)\//.exec(path)?.[1] ?? []))].sort();
  },
});

export const checkClean = tool({
  name: "check_clean",
  description: "Check that the files on disk, which are tested, are the ones that will be tagged.",
  parameters: z.object({ repo }),
  execution: { readOnly: true },
  async run({ repo }) {
    const changes = await git(repo, ["--no-optional-locks", "status", "--porcelain", "--", ":/", ":!.nonoka"]);
    if (changes) throw new Error(`Commit or remove these changes first:\n${changes}`);
  },
});

export const runTests = tool({
  name: "run_tests",
  description: "Run the repository's own tests.",
  parameters: z.object({ repo }),
  execution: { idempotent: true },
  async run({ repo }) {
    await run("npm", [`--prefix=${repo}`, "--no-update-notifier", "test"]);
  },
});

export const writeNotes = tool({
  name: "write_notes",
  description: "Choose the next version by Conventional Commits, and write its release notes.",
  parameters: z.object({
    previous: version,
    commits: z.array(z.object({ subject: z.string(), breaking: z.boolean() })),
    packages: z.array(z.string()),
  }),
  execution: { readOnly: true },
  run({ previous, commits, packages }) {
    const [major = 0, minor = 0, patch = 0] = previous.slice(1).split(".").map(Number);
    let version = `v${major}.${minor}.${patch + 1}`;
    if (commits.some(({ subject }) => /^feat[(:]/i.test(subject))) version = `v${major}.${minor + 1}.0`;
    if (commits.some(({ breaking }) => breaking)) version = `v${major + 1}.0.0`;
    const changes = commits.map(({ subject }) => `- ${subject}`).join("\n");
    return { version, text: `${version}\n\n${changes}\n\nChanged packages: ${packages.join(", ") || "none"}` };
  },
});

export const createTag = tool({
  name: "create_tag",
  description: "Tag a commit, with the release notes as the tag's message.",
  parameters: z.object({ repo, version, commit, notes: z.string() }),
  needsApproval: true,
  async run({ repo, version, commit, notes }) {
    await git(repo, ["tag", "--annotate", "--cleanup=verbatim", "--file=-", "--", version, commit], `${notes}\n`);
    return version;
  },
  // After a crash or an error, git itself knows. Somebody else's tag of the same name is not ours.
  async recover({ repo, version, commit, notes }) {
    const found = await git(repo, ["for-each-ref", "--format=%(*objectname) %(contents)", `refs/tags/${version}`]);
    return found.startsWith(`${commit} ${notes}`) ? { outcome: "done", result: version } : { outcome: "not_done" };
  },
});

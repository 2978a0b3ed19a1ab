import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, it, onTestFinished } from "vitest";

/** A folder with one SQLite file and one ledger, and the processes that work on them. */
function site(shared) {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-"));
  const children = [];
  onTestFinished(() => {
    for (const child of children) child.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  });

  function start(options = {}) {
    const args = [join(import.meta.dirname, "process.mjs"), JSON.stringify({ folder, ...shared, ...options })];
    const child = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "inherit"] });
    children.push(child);
    const said = {};
    const lines = createInterface(child.stdout).on("line", (line) => Object.assign(said, JSON.parse(line)));
    return {
      child,
      reached: once(lines, "line"),
      ended: once(child, "close").then(([, signal]) => signal ?? said.outcome),
    };
  }

  /** Tries again while the session is busy, as the error says to. */
  async function persist(options) {
    const outcome = await start(options).ended;
    return outcome.code === "session_busy" ? persist(options) : outcome;
  }

  async function together(each) {
    const started = each.map((options) => start({ ...options, barrier: true }));
    await Promise.all(started.map(({ reached }) => reached));
    for (const { child } of started) child.stdin.write("go\n");
    return Promise.all(started.map(({ ended }) => ended));
  }

  const ledger = () =>
    existsSync(join(folder, "ledger")) ? readFileSync(join(folder, "ledger"), "utf8").match(/^\S+/gm) : [];
  return { start, run: (options) => start(options).ended, persist, together, ledger };
}

const EIGHT = [1, 2, 3, 4, 5, 6, 7, 8];
const answer = ({ id }, decision = { type: "approve" }) => ({ decisions: { [id]: decision } });

describe("SIGKILL", () => {
  const turns = [[1, 2, 3]];
  const finished = { status: "completed", data: "paid 1, paid 2, paid 3" };

  it.each([
    ["plain", "model call"],
    ["plain", "before tool 2"],
    ["plain", "after tool 2"],
    ["recoverable", "before effect 2"],
    ["recoverable", "after effect 2"],
    ["idempotent", "before effect 2"],
    ["idempotent", "after effect 2"],
  ])("with a %s tool, at '%s', costs nothing: the next process goes on at once", async (kind, at) => {
    const { run, ledger } = site({ turns, kind });

    expect(await run({ signal: "SIGKILL", at })).toBe("SIGKILL");

    expect(await run()).toMatchObject(finished);
    expect(ledger()).toEqual(["s:1", "s:2", "s:3"]);
  });

  it.each([
    ["before effect 2", ["s:1"], { type: "retry" }],
    ["after effect 2", ["s:1", "s:2"], { type: "result", result: "paid 2" }],
  ])("inside a plain tool, at '%s', leaves it to a person", async (at, soFar, decision) => {
    const { run, ledger } = site({ turns });
    await run({ signal: "SIGKILL", at });

    const { pending } = await run();

    expect([pending, ledger()]).toMatchObject([[{ kind: "in_doubt", args: { n: 2 } }], soFar]);
    expect(await run(answer(pending[0], decision))).toMatchObject(finished);
    expect(ledger()).toEqual(["s:1", "s:2", "s:3"]);
  });

  it("in a grandchild that another process had approved repeats nothing, and asks nobody again", async () => {
    const { run, ledger } = site({ depth: 2, needsApproval: true, kind: "recoverable" });
    const { pending } = await run();
    expect(pending).toMatchObject([
      { kind: "approval", agent: "level0", path: [expect.any(String), expect.any(String)] },
    ]);

    expect(await run({ ...answer(pending[0]), signal: "SIGKILL", at: "after effect 1" })).toBe("SIGKILL");

    expect([await run(), ledger()]).toMatchObject([{ data: "paid 1" }, ["s:1"]]);
  });
});

it("SIGTERM inside a tool lets it finish, starts no other, and leaves nothing in doubt", async () => {
  const { run, ledger } = site({ turns: [[1, 2, 3]] });

  expect([await run({ signal: "SIGTERM", at: "before effect 2" }), ledger()]).toMatchObject([
    { code: "runner_closed" },
    ["s:1", "s:2"],
  ]);

  expect((await run()).data).toBe("paid 1, paid 2, paid 3");
});

describe("a holder that is frozen with SIGSTOP", () => {
  it("keeps the session until its lease expires", async () => {
    const { start, run } = site({});
    await start({ signal: "SIGSTOP", at: "model call" }).reached;
    expect(await run()).toMatchObject({ code: "session_busy" });
  });

  it("is replaced, and starts no tool when it wakes", async () => {
    const { start, persist, ledger } = site({});
    const frozen = start({ signal: "SIGSTOP", at: "before tool 1", leaseMs: 300 });
    await frozen.reached;

    expect(await persist()).toMatchObject({ data: "paid 1" });
    frozen.child.kill("SIGCONT");

    expect([await frozen.ended, ledger()]).toMatchObject([{ code: "lease_lost" }, ["s:1"]]);
  });

  it("inside a tool is not run over, though recover says not done, since its effect can still land", async () => {
    const { start, persist, ledger } = site({ kind: "recoverable", turns: [[1, 2]] });
    const frozen = start({ signal: "SIGSTOP", at: "before effect 1", leaseMs: 300 });
    await frozen.reached;

    expect([(await persist()).pending, ledger()]).toMatchObject([[{ kind: "in_doubt" }], []]);
    frozen.child.kill("SIGCONT");
    expect([await frozen.ended, ledger()]).toMatchObject([{ code: "lease_lost" }, ["s:1"]]);

    expect([await persist({ decisions: {} }), ledger()]).toMatchObject([{ data: "paid 1, paid 2" }, ["s:1", "s:2"]]);
  });
});

describe("eight processes", () => {
  it("that approve one call at once run it once", async () => {
    const { run, together, ledger } = site({ needsApproval: true });
    const approval = answer((await run()).pending[0]);

    const outcomes = await together(EIGHT.map(() => approval));

    expect(new Set(outcomes.map(({ code, data }) => code ?? data)).add("session_busy")).toEqual(
      new Set(["paid 1", "session_busy"]),
    );
    expect([await run(approval), ledger()]).toMatchObject([{ data: "paid 1" }, ["s:1"]]);
  });

  it("that disagree get one outcome", async () => {
    const { run, together, ledger } = site({ needsApproval: true });
    const [call] = (await run()).pending;
    const sides = [answer(call), answer(call, { type: "reject" })];

    await together(EIGHT.map((n) => sides[n % 2]));

    const [approved, rejected] = [await run(sides[0]), await run(sides[1])];
    expect([approved.code, rejected.code].sort()).toEqual(["decision_conflict", undefined]);
    expect(ledger()).toEqual(approved.code ? [] : ["s:1"]);
  });

  it("that each approve a call of their own all get through, and the calls run in order", async () => {
    const { run, together, persist, ledger } = site({ needsApproval: true, turns: [EIGHT] });
    const approvals = (await run()).pending.map((call) => answer(call));

    const outcomes = await together(approvals);
    await Promise.all(approvals.filter((_, index) => outcomes[index].code === "session_busy").map(persist));

    expect([(await run()).status, ledger()]).toEqual(["completed", EIGHT.map((n) => `s:${n}`)]);
  });

  it("share one new file, each with a session of its own", async () => {
    const turns = Array.from({ length: 40 }, (_, n) => [n]);
    const { together, ledger } = site({ turns });

    const outcomes = await together(EIGHT.map((n) => ({ session: `s${n}` })));

    expect(outcomes.map(({ data }) => data)).toEqual(EIGHT.map(() => turns.map((n) => `paid ${n}`).join(", ")));
    expect([ledger().length, new Set(ledger()).size]).toEqual([320, 320]);
  });
});

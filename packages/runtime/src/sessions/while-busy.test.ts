import { DecisionConflictError, externalTool, plan, workflow } from "@nonoka/core";
import { calls } from "@nonoka/testing";
import { expect, it } from "vitest";
import { z } from "zod";
import { agentWith, failingAt, gate, READ_ONLY, recordsOf, setUp, spy } from "../../test/kit.js";

const APPROVE = { type: "approve" };
const ONLY_RECORD = { suspend: AbortSignal.abort() };

/** One process runs "slow", while "refund" waits behind it. */
async function busy(wrap = (store) => store) {
  const log = [];
  const [started, release] = [gate(), gate()];
  const slow = spy("slow", [], {
    needsApproval: true,
    execution: { idempotent: true },
    run: () => started.open() ?? release,
  });
  const refund = spy("refund", log, { needsApproval: true, parameters: z.object({ cents: z.number() }) });
  const agent = agentWith({ tools: [slow, refund] });
  const script = ({ messages }) => (messages.length === 1 ? calls(["slow"], ["refund", { cents: 900 }]) : "Done.");
  const { runner: other, store } = setUp(script);
  const { runner } = setUp(script, { checkpoint: wrap(store), leaseMs: 300 });
  const [first, second] = (await runner.runReact(agent, "Go", { sessionId: "s" })).pending;
  const running = runner.resume(agent, "s", { decisions: { [first.id]: APPROVE } });
  await started;
  const decide = (decidedBy, decision = APPROVE, more = {}) =>
    other.resume(agent, "s", { decisions: { [second.id]: decision }, decidedBy, ...more });
  return { log, running, release, decide, other, agent };
}

it("keeps a decision that comes while another process runs the session, and gives its sender the result", async () => {
  const { log, running, release, decide, other } = await busy();
  const deciding = decide("sam", { type: "approve", args: { cents: 400 } });
  await expect.poll(async () => (await other.getSession("s")).pending).toEqual([]);
  release.open();
  expect([(await running).data, (await deciding).data, log]).toEqual(["Done.", "Done.", [["refund", { cents: 400 }]]]);
});

it("shows what was decided and by whom, before it is carried out and after", async () => {
  const { running, release, decide, other } = await busy();
  const { length, decisions: unasked } = await other.getSession("s");
  const decisionsFrom = async (seq) => (await other.getSession("s", { decisionsFrom: seq })).decisions;
  const edit = { decision: "approve", by: "sam", args: { cents: 400 } };
  const deciding = decide("sam", { type: "approve", args: edit.args });
  await expect.poll(() => decisionsFrom(length)).toMatchObject([edit]);
  release.open();
  await Promise.all([running, deciding]);
  expect([unasked, await decisionsFrom(0)]).toMatchObject([undefined, [{ decision: "approve" }, edit]]);
});

it("tells everyone but the winner of a race what was decided and by whom, even if they agreed", async () => {
  const { log, running, release, decide } = await busy();
  const racers = [
    ["sam", APPROVE],
    ["kim", APPROVE],
    ["lee", { type: "reject" }],
  ];
  const errors = await Promise.all(
    racers.map(([by, decision]) => decide(by, decision, ONLY_RECORD).catch((error) => error)),
  );
  expect(errors.map(({ code }) => code)).toEqual(["run_suspended", "decision_conflict", "decision_conflict"]);
  release.open();
  await running;
  for (const error of [...errors.slice(1), await decide("kim").catch((thrown) => thrown)]) {
    expect(error).toBeInstanceOf(DecisionConflictError);
    expect(error).toMatchObject({
      decided: { decision: "approve", by: "sam" },
      message: expect.stringContaining("approved by sam"),
    });
  }
  expect([(await decide("sam")).data, log.length]).toEqual(["Done.", 1]);
});

it("checks it first, as any other", async () => {
  const { running, release, decide } = await busy();
  await expect(decide("sam", { type: "approve", args: { cents: "all" } })).rejects.toMatchObject({
    code: "invalid_decision",
  });
  await expect(decide("sam", APPROVE, { mayAnswer: () => false })).rejects.toMatchObject({ code: "forbidden" });
  release.open();
  expect((await running).status).toBe("paused");
});

it.each(["decisions_received", "tool_finished"])(
  "carries it out once if the holder dies before its %s",
  async (lost) => {
    const { log, running, release, decide, other } = await busy((store) =>
      failingAt(store, ({ type }) => type === lost),
    );
    running.catch(() => {});
    const deciding = decide("sam");
    if (lost === "tool_finished") await expect.poll(async () => (await other.getSession("s")).pending).toEqual([]);
    release.open();
    expect([(await deciding).data, log.length]).toEqual(["Done.", 1]);
    expect(
      (await recordsOf(other, "s")).filter(({ type, by }) => type === "tool_decided" && by === "sam"),
    ).toHaveLength(1);
  },
);

it.each(["workflow", "plan"])("lets a branch of a %s go on at once, while another still runs", async (kind) => {
  const paid = gate();
  const slow = spy("slow", [], { ...READ_ONLY, run: () => paid });
  const pay = spy("pay", [], { needsApproval: true, run: () => paid.open("paid") });
  const sign = externalTool({ name: "sign", description: "" });
  const both = (w) => Promise.all([w.call("a", slow, {}), w.call("b", sign, {}).then(() => w.call("c", pay, {}))]);
  const agent = kind === "plan" ? agentWith({ tools: [slow, sign, pay] }) : workflow({ name: "flow", run: both });
  const steps = plan("Both")
    .step("a", slow, {})
    .step("b", sign, {})
    .step("c", pay, {}, { dependsOn: ["b"] })
    .build();
  const answers = [];
  const onPending = ({ id, kind }) => {
    answers.push(
      runner.resume(agent, "s", {
        decisions: { [id]: kind === "external" ? { type: "result", result: 1 } : APPROVE },
      }),
    );
  };
  const { runner } = setUp([], { onPending });
  const result = await runner[kind === "plan" ? "runPlan" : "runWorkflow"](agent, kind === "plan" ? steps : undefined, {
    sessionId: "s",
  });
  expect([result, ...(await Promise.all(answers))].map(({ status }) => status)).toEqual([
    "completed",
    "completed",
    "completed",
  ]);
});

import { applyRecord, emptySession, findHistoryFault, pendingCallsOf } from "@nonoka/core/internal";
import { agentTool } from "@nonoka/runtime";
import { calls, fails } from "@nonoka/testing";
import fc from "fast-check";
import { expect, it } from "vitest";
import { agentWith, READ_ONLY, recordsOf, setUp, spy } from "../../test/kit.js";

const reply = fc.oneof(
  fc.constantFrom("Done.", fails("Down.", "quota")),
  fc
    .array(fc.constantFrom("read", "write", "gated", "child", "missing"), { minLength: 1, maxLength: 3 })
    .map((names) => calls(...names.map((name) => [name, { task: "Go" }]))),
);
const action = fc.constantFrom("prompt", "approve", "reject", "resume", "cancel");

/** The journal of whatever a user and a model might do to one session. */
async function journalOf(replies, actions) {
  const tools = [
    spy("read", [], { run: () => "text ".repeat(200), ...READ_ONLY }),
    spy("write", []),
    spy("gated", [], { needsApproval: true }),
  ];
  const agent = agentWith({
    tools: [...tools, agentTool(agentWith({ name: "child", tools }))],
    maxSteps: 6,
    runtimeLimits: { maxContextTokens: 1500 },
  });
  const { runner } = setUp(() => replies.shift() ?? "Done.");
  for (const next of ["prompt", ...actions]) {
    const [pending] = (await runner.getSession("s"))?.pending ?? [];
    if (next === "prompt") await runner.runReact(agent, "Go", { sessionId: "s", supersede: true });
    else if (next === "cancel") await runner.cancel("s");
    else
      await runner.resume(agent, "s", {
        decisions: pending && next !== "resume" ? { [pending.id]: { type: next } } : {},
      });
  }
  return recordsOf(runner, "s");
}

const asJson = (value) => JSON.parse(JSON.stringify(value));

function deepFreeze(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

it("reaches the same session from a snapshot at any record, changes no record, and keeps nothing of a finished batch", async () => {
  const property = fc.asyncProperty(
    fc.array(reply, { maxLength: 15, size: "max" }),
    fc.array(action, { maxLength: 8 }),
    async (replies, actions) => {
      const records = deepFreeze(await journalOf([...replies], actions));
      const whole = emptySession("s");
      let restored = emptySession("s");
      for (const record of records) {
        applyRecord(whole, record);
        restored = asJson(restored);
        applyRecord(restored, record);

        expect(asJson(restored)).toEqual(asJson(whole));
        if (whole.root.run.open === 0) expect(findHistoryFault(whole.root.context)).toBeUndefined();
        if (record.type === "run_paused") expect(pendingCallsOf(whole).length).toBeGreaterThan(0);
        if (whole.root.run.status === "completed") expect([whole.calls, whole.children]).toEqual([{}, {}]);
      }
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 60 });
});

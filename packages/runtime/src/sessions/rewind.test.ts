import { textOf } from "@nonoka/core";
import { calls, replay } from "@nonoka/testing";
import { expect, it } from "vitest";
import { agentWith, decideAll, gate, recordsOf, setUp, spy, untilAborted } from "../../test/kit.js";

const S = { sessionId: "s" };
const seen = (model) => model.requests.at(-1).messages.map(textOf).filter(Boolean);
const script = ({ messages }) => (textOf(messages.at(-1)).startsWith("Pay") ? calls("pay") : "Ok.");
const seqOf = async (runner, text) =>
  (await recordsOf(runner, "s")).findLast(({ prompt, message }) => (prompt ?? message)?.content === text).seq;

it("brings back what a compaction has since taken out, in another process too", async () => {
  const agent = agentWith({ runtimeLimits: { maxContextTokens: 1500 } });
  const { runner, store } = setUp(script);
  const texts = [..."abcdefgh"].map((letter) => letter.repeat(900));
  for (const text of texts) await runner.runReact(agent, text, S);
  expect((await recordsOf(runner, "s")).some(({ type }) => type === "context_compacted")).toBe(true);
  await runner.runReact(agent, "New", { ...S, rewindTo: await seqOf(runner, texts[2]) });

  const next = setUp(script, { checkpoint: store });
  await next.runner.runReact(agent, "More", S);
  const kept = [texts[0], "Ok.", texts[1], "Ok.", "New", "Ok.", "More"];
  expect([seen(next.model), (await runner.getSession("s")).messages.map(textOf)]).toEqual([kept, [...kept, "Ok."]]);
});

it.each([
  ["is done", {}],
  [
    "may have happened, and the model had been told so",
    { onInDoubt: "report", run: () => Promise.reject(new Error("Lost")) },
  ],
])("guards an effect in the dropped part that %s", async (_, options) => {
  const log = [];
  const agent = agentWith({ tools: [spy("pay", log, options)] });
  const { runner } = setUp(script);
  await runner.runReact(agent, "Pay", S);
  const result = await runner.runReact(agent, "Pay now", { ...S, rewindTo: 1 });
  expect(log).toEqual(["pay"]);
  if (options.onInDoubt) return;
  expect(result.pending).toMatchObject([
    { kind: "in_doubt", reason: expect.stringContaining("has since been dropped") },
  ]);
  await runner.resume(agent, "s", decideAll(result, { type: "result", result: "ok" }));
  expect((await replay({ runner, agent, ...S })).report).toMatch(/^No difference/);
});

it("runs an idempotent tool again under its first key, and leaves an effect before the cut to the model", async () => {
  const keys = [];
  const agent = agentWith({
    tools: [spy("pay", [], { execution: { idempotent: true }, run: (_, ctx) => keys.push(ctx.idempotencyKey) })],
  });
  const { runner } = setUp(script);
  await runner.runReact(agent, "Pay", S);
  await runner.runReact(agent, "Thanks", S);
  await runner.runReact(agent, "Pay twice", { ...S, rewindTo: await seqOf(runner, "Thanks") });
  await runner.runReact(agent, "Pay again", { ...S, rewindTo: await seqOf(runner, "Pay twice") });
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 1, 1]);
});

it.each([true, false])("keeps the messages before the one that it replaces, delivered: %s", async (isDelivered) => {
  const agent = agentWith({ tools: [spy("pay", [], { needsApproval: true })] });
  const { runner, model } = setUp(script);
  const paused = await runner.runReact(agent, "Pay", S);
  for (const text of ["A", "B", "C"]) await (await runner.send(agent, "s", text)).result();
  if (isDelivered) await runner.resume(agent, "s", decideAll(paused));
  await runner.runReact(agent, "New", { ...S, rewindTo: await seqOf(runner, "B") });
  expect(seen(model).slice(2)).toEqual(["A", "New"]);
});

it("cancels a run that another process holds", async () => {
  const started = gate();
  const { runner, store } = setUp(({ signal }) => started.open() ?? untilAborted(signal));
  const running = runner.runReact(agentWith(), "One", S);
  await started;
  const other = setUp(script, { checkpoint: store });
  await other.runner.runReact(agentWith(), "Two", { ...S, rewindTo: 1 });
  expect([(await running).status, seen(other.model)]).toEqual(["cancelled", ["Two"]]);
});

it("refuses a position that brought no message, or one that is already dropped, and changes nothing", async () => {
  const { runner } = setUp(script);
  for (const text of ["One", "Two"]) await runner.runReact(agentWith(), text, S);
  const dropped = await seqOf(runner, "Two");
  await runner.runReact(agentWith(), "New", { ...S, rewindTo: 1 });
  const { length } = await runner.describeSession("s");
  for (const rewindTo of [2, dropped, 999, -1, 1.5])
    await expect(runner.runReact(agentWith(), "No", { ...S, rewindTo })).rejects.toMatchObject({
      code: "invalid_argument",
    });
  expect((await runner.describeSession("s")).length).toBe(length);
});

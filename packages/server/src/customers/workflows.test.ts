import { workflow } from "@nonoka/core";
import { calls } from "@nonoka/testing";
import { expect, it } from "vitest";
import { chase, eventually, setUpFlows } from "../../test/flows.js";

const ANN = { owner: "ann", tenant: "acme" };

/** Ann's agent has started a refund in the background, and that waits for her approval. */
async function backgroundRefund() {
  const world = await setUpFlows({ replies: [calls("refund"), "I have begun.", "It is refunded."] });
  const ann = world.as("ann");
  await ann.start({ sessionId: "chat", wait: true });
  const paused = async () => (await ann.get("/sessions?status=paused")).body.sessions;
  await eventually(paused).toMatchObject([{ agent: "refund", paradigm: "workflow", title: "" }]);
  const [{ id }] = await paused();
  return { ...world, ann, id };
}

it("lets a customer approve what their agent has started, and tells them the outcome only in the agent's words", async () => {
  const { ann, id, payments, clock } = await backgroundRefund();
  const { pending } = (await ann.get(`/sessions/${id}`)).body;
  expect(pending).toMatchObject([{ tool: "pay", args: { cents: 900 }, expiresAt: clock.now() + 3_600_000 }]);
  expect((await ann.decide(id, pending[0].id)).body).toEqual({
    sessionId: id,
    status: "completed",
    paradigm: "workflow",
  });
  expect(payments).toEqual([{ cents: 900, deps: "rebuilt deps of ann" }]);

  await eventually(async () => (await ann.get("/sessions/chat")).body.answer).toBe("It is refunded.");
  for (const session of ["chat", id])
    for (const path of ["?messages=true", "/events"])
      expect(await (await ann.raw(`/sessions/${session}${path}`)).text()).not.toContain("SECRET");
  const { messages } = (await ann.get("/sessions/chat?messages=true")).body;
  expect(messages.filter(({ role }) => role === "user")).toEqual([{ role: "user", content: "Refund me" }]);
});

it("does not let a customer cancel or resume their workflow", async () => {
  const { ann, id } = await backgroundRefund();
  for (const action of ["cancel", "resume"]) expect((await ann.post(`/sessions/${id}/${action}`)).status).toBe(403);
  expect(await ann.statusOf(id)).toBe("paused");
});

it("hides a customer's workflow that their list of agents does not lead to", async () => {
  const { as, runner } = await setUpFlows();
  await runner.runWorkflow(chase, { invoice: "7" }, { ...ANN, sessionId: "s" });
  expect((await as("ann").get("/sessions/s")).status).toBe(404);
  expect((await as("ann").get("/sessions")).body.sessions).toEqual([]);
});

it("names the step that no longer fits the code to staff, and not to the customer", async () => {
  const { as, runner, pay } = await setUpFlows();
  const before = workflow({
    name: "refund",
    async run(w) {
      await w.step("SECRET step", () => 1);
      await w.call("SECRET key", pay, { cents: 900 });
    },
  });
  const { pending } = await runner.runWorkflow(before, undefined, { ...ANN, sessionId: "s" });
  const [toAnn, toSam] = [await as("ann").decide("s", pending[0].id), await as("sam").post("/sessions/s/resume")];
  expect(toAnn).toMatchObject({ status: 409, body: { error: { code: "code_changed" } } });
  expect(toAnn.body.error.message).not.toContain("SECRET");
  expect(toSam).toMatchObject({ status: 409, body: { error: { message: expect.stringContaining("SECRET step") } } });
});

it("keeps the key of a step in doubt from a customer who may answer it", async () => {
  const hangs = workflow({
    name: "hangs",
    run: (w) => w.step("SECRET", () => new Promise(() => {}), { timeoutMs: 1 }),
  });
  const { as, runner } = await setUpFlows({ workflows: [hangs], showTools: ["*"] });
  await runner.runWorkflow(hangs, undefined, { ...ANN, sessionId: "s" });
  for (const path of ["/sessions/s", "/sessions/s/events"]) {
    const text = await (await as("trusted").raw(path)).text();
    expect([text.includes("in_doubt"), text.includes("SECRET")]).toEqual([true, false]);
  }
});

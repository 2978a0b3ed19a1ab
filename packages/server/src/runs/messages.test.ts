import { expect, it } from "vitest";
import { eventually, openDesk } from "../../test/desk.js";
import { framesOf } from "../../test/fixtures.js";

const send = (client, content, more = {}, headers = {}) =>
  client.post("/agents/support/messages", { sessionId: "s", content, ...more }, headers);

it("takes a message for a session that is yet to come, once for each key", async () => {
  const { as, model } = await openDesk(undefined, { recover: false });
  const key = { "idempotency-key": "m1" };
  expect(await send(as("ann"), "Hi", {}, key)).toMatchObject({ status: 202, body: { duplicate: false, after: -1 } });
  expect((await send(as("ann"), "Hi", {}, key)).body.duplicate).toBe(true);
  expect((await send(as("ann"), "Other", {}, key)).body.error.code).toBe("request_conflict");
  await eventually(async () => (await as("ann").get("/sessions/s")).body.answer).toBe("support read Hi");
  expect(model.requests).toHaveLength(1);
});

it("shows a customer their messages, a question and a handoff, and nothing of a message's metadata", async () => {
  const { as } = await openDesk();
  const ann = as("ann");
  const { body } = await ann.start({ sessionId: "s", prompt: "/ask_user /transfer_to_billing", wait: true });
  expect(body.pending).toMatchObject([{ isQuestion: true, args: { question: "Which?" } }]);
  await send(ann, "That", { metadata: { note: "SECRET" } });
  await eventually(async () => (await ann.get("/sessions/s")).body).toMatchObject({
    status: "completed",
    activeAgent: "billing",
  });
  const events = [];
  for await (const { data } of framesOf(await ann.raw("/sessions/s/events"))) events.push(data);
  expect(events).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ type: "message_received", message: { role: "user", content: "That" } }),
      expect.objectContaining({ type: "handed_off", from: "support", to: "billing" }),
    ]),
  );
  expect(JSON.stringify(events)).not.toContain("SECRET");
});

it.each(["sam", "mute"])("does not take a message of %s for the customer's answer", async (who) => {
  const { as } = await openDesk();
  const { sessionId } = (await as("ann").start({ sessionId: "s", prompt: "/ask_user", wait: true })).body;
  expect((await as(who).start({ sessionId, prompt: "Yes" })).body.error.code).toBe("session_unfinished");
  await send(as(who), "Yes", { sessionId });
  await eventually(async () => (await as("sam").get(`/sessions/${sessionId}`)).body).toMatchObject({
    status: "paused",
    keptMessages: 1,
    pending: [{ isQuestion: true }],
  });
});

it("keeps a decision that comes while the run is busy, and tells the next manager who was first", async () => {
  const { as, release, effects } = await openDesk();
  const { sessionId, pending } = (await as("ann").start({ prompt: "/cancel /hold /refund", wait: true })).body;
  const approve = (who, { id }) =>
    as(who).post(`/sessions/${sessionId}/resume`, { decisions: { [id]: { type: "approve" } } });
  await approve("ann", pending[0]);
  await eventually(() => effects).toEqual(["cancel"]);
  expect((await as("sam").get(`/sessions/${sessionId}`)).body).toMatchObject({
    status: "running",
    pending: [{ tool: "refund" }],
  });

  expect([(await approve("sam", pending[1])).status, (await approve("sam", pending[1])).status]).toEqual([202, 202]);
  expect(await approve("kim", pending[1])).toMatchObject({
    status: 409,
    body: { error: { decided: { decision: "approve", by: "sam" } } },
  });
  expect(JSON.stringify((await approve("ann", pending[1])).body)).not.toContain("sam");
  release();
  await eventually(() => as("sam").statusOf(sessionId)).toBe("completed");
  expect(effects).toEqual(["cancel", "refund"]);
});

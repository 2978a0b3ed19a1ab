import { setTimeout as sleep } from "node:timers/promises";
import { calls } from "@nonoka/testing";
import { expect, it } from "vitest";
import { answer, chatWith, shown } from "../../test/chat-client.js";
import { eventually, setUpFlows } from "../../test/flows.js";

const CHASE = calls("chase", { invoice: "7" });
const PAY = calls("pay", { cents: 900 });

it.each(["ann", "sam"])("ends the reply to %s when the run begins to wait", async (token) => {
  const { url } = await setUpFlows({ replies: [CHASE, "Paid."] });
  const chat = chatWith(url, { token });
  await chat.sendMessage({ text: "Chase it" });
  expect([chat.status, chat.lastMessage.metadata.status]).toEqual(["ready", "waiting"]);
  expect(shown(chat)).toEqual(["tool-chase input-available"]);
});

it.each(["ann", "sam"])("asks %s about an approval, and not about the wait beside it", async (token) => {
  const { url } = await setUpFlows({ replies: [{ content: [...CHASE.content, ...PAY.content] }, "Paid."] });
  const chat = chatWith(url, { token });
  await chat.sendMessage({ text: "Both" });
  expect(shown(chat).filter((part) => part !== "tool-chase input-available")).toEqual(["tool-pay approval-requested"]);
});

it("shows a late answer's call as denied, with what followed", async () => {
  const { url, clock, as, payments } = await setUpFlows({ replies: [PAY, "It has lapsed."] });
  const chat = chatWith(url, { token: "ann" });
  await chat.sendMessage({ text: "Pay" });
  clock.advance("1h");
  await eventually(() => as("ann").statusOf("chat-1")).toBe("completed");
  await answer(chat, true);
  await eventually(() => [chat.status, ...shown(chat)]).toEqual(["ready", "tool-pay output-denied", "It has lapsed."]);
  expect(payments).toEqual([]);
});

it("does the same when no worker has closed the approval", async () => {
  const { url, payments } = await setUpFlows({
    replies: [PAY, "Lapsed."],
    clock: false,
    expiresIn: 2000,
    recover: false,
  });
  const chat = chatWith(url, { token: "ann" });
  await chat.sendMessage({ text: "Pay" });
  await sleep(2000);
  await answer(chat, true);
  await eventually(() => [chat.status, ...shown(chat)]).toEqual(["ready", "tool-pay output-denied", "Lapsed."]);
  expect(payments).toEqual([]);
});

it("goes on from an approval that onPending has been told of", async () => {
  const { url, payments } = await setUpFlows({ replies: [PAY, "Paid."], onPending() {}, recover: false });
  const chat = chatWith(url, { token: "ann" });
  await chat.sendMessage({ text: "Pay" });
  await answer(chat, true);
  await eventually(() => [chat.status, ...shown(chat)]).toEqual(["ready", "tool-pay output-available", "Paid."]);
  expect(payments).toHaveLength(1);
});

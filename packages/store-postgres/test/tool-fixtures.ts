import { defineAgent, textOf } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { onTestFinished } from "vitest";

/** Runs an agent that calls the tool "pay" so many times. Gives how the run ended, and what the model was told. */
export async function runPay(pay, { times = 1, ...options } = {}) {
  const script = [...Array.from({ length: times }, () => calls("pay")), "Done."];
  const runner = new Runner({ providers: [scriptedModel(byTurn(script))], checkpoint: memoryStore() });
  onTestFinished(() => runner.close());
  const agent = defineAgent({ name: "shop", model: "scripted/m", tools: [pay], defaultRetry: { initialDelayMs: 1 } });
  const { status, sessionId, termination } = await runner.runReact(agent, "Go", options);
  const { messages } = await runner.getSession(sessionId);
  const told = messages.filter(({ role }) => role === "tool").map(textOf);
  return { status, reason: termination?.reason, told, messages };
}

/** One attempt, under a key of the test's choice. */
export const attempt = (pay, idempotencyKey, signal = new AbortController().signal) =>
  pay.invoke({}, { idempotencyKey, signal, progress() {} });

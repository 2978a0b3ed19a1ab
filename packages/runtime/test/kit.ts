import { defineAgent, NonokaError, textOf, tool } from "@nonoka/core";
import { findHistoryFault } from "@nonoka/core/internal";
import { memoryStore, Runner } from "@nonoka/runtime";
import { scriptedModel } from "@nonoka/testing";
import { expect } from "vitest";
import { z } from "zod";

export const QUICK = { initialDelayMs: 1, maxDelayMs: 2 };

export function agentWith(options = {}) {
  return defineAgent({ name: "agent", model: "scripted/model", defaultRetry: QUICK, ...options });
}

/** A Runner on a scripted model that refuses, as a real one would, a history with an unpaired call. */
export function setUp(script, { checkpoint = memoryStore(), capabilities, ...options } = {}) {
  const model = scriptedModel(script, { capabilities });
  const strict = {
    ...model,
    generate(request) {
      expect(findHistoryFault(request.messages)).toBeUndefined();
      return model.generate(request);
    },
  };
  const warnings = [];
  const logger = { debug() {}, info() {}, error() {}, warn: (fields, message) => fields.seq ?? warnings.push(message) };
  const runner = new Runner({ providers: [strict], checkpoint, graceMs: 200, observability: { logger }, ...options });
  return { runner, model, store: checkpoint, warnings };
}

/** A tool that takes anything, and keeps the arguments of each of its runs in `log`. */
export function spy(name, log, { run = () => "ok", ...options } = {}) {
  return tool({
    name,
    description: `The ${name} tool.`,
    parameters: z.looseObject({}),
    ...options,
    run(args, ctx) {
      log.push(Object.keys(args).length > 0 ? [name, args] : name);
      return run(args, ctx);
    },
  });
}

export const READ_ONLY = { execution: { readOnly: true } };

/** The text of the results in the model's latest request. */
export function resultsSeen(model) {
  return model.requests
    .at(-1)
    .messages.filter(({ role }) => role === "tool")
    .map(textOf);
}

export function lastSeen(model) {
  return textOf(model.requests.at(-1).messages.at(-1));
}

export function decideAll(result, decision = { type: "approve" }) {
  return { decisions: Object.fromEntries(result.pending.map(({ id }) => [id, decision])) };
}

export function gate() {
  let open = (_) => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}

export const forever = () => new Promise(() => {});

export const untilAborted = (signal) =>
  new Promise((_, reject) =>
    signal.aborted ? reject(signal.reason) : signal.addEventListener("abort", () => reject(signal.reason)),
  );

export async function recordsOf(runner, sessionId) {
  const records = [];
  for await (const record of runner.watch(sessionId, { until: "now" })) records.push(record);
  return records;
}

/** Loses the first write that `matches`, and all after it. The process lives on, so it is not known to be dead. */
export function failingAt(store, matches) {
  let isDown = false;
  return {
    ...store,
    async append(sessionId, write) {
      isDown ||= write.records.some((line) => matches(JSON.parse(line)));
      if (isDown) throw new NonokaError("store_read_only", "The disk has gone.");
      return store.append(sessionId, write);
    },
  };
}

/** Leaves session "s" interrupted just before the first record that `matches`. */
export async function interrupt(agent, script, matches, store = memoryStore()) {
  const { runner } = setUp(script, { checkpoint: failingAt(store, matches) });
  await expect(runner.runReact(agent, "Go", { sessionId: "s" })).rejects.toMatchObject({ code: "store_read_only" });
  return store;
}

export const isResult = ({ type }) => type === "tool_finished";

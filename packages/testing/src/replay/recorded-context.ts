import type { Agent, Capability, WorkflowContext, WorkflowEvent } from "@nonoka/core";
import { parseWithZod, resultOf } from "@nonoka/core/internal";
import type { RecordedSteps } from "./recorded-steps.js";
import type { RecordedCall } from "./recording.js";
import type { ResultOrder } from "./result-order.js";

type Renamed = { was?: string | undefined };

export interface Playback {
  steps: RecordedSteps;
  order: ResultOrder;
  /** The same, with each workflow in or below it played from the recording too. */
  tool<Given>(tool: Given): Given;
  agent(agent: Agent): Agent;
}

/**
 * A `w` that passes each operation on to the runtime's, which checks it and records it, and then gives the body what
 * the recording holds. `prefix` is what the keys of a map's item begin with.
 */
export function recordedContext(w: WorkflowContext, playback: Playback, prefix = ""): WorkflowContext {
  const { steps, order } = playback;

  function find(key: string): RecordedCall | undefined {
    const recorded = steps.get(prefix + key);
    if (!recorded) steps.noteUnrecorded(prefix + key, order.position);
    return recorded;
  }

  /** A step that has been renamed is played under the key that it had. */
  function keyOf(key: string, options: Renamed | undefined): string {
    const was = options?.was;
    return was !== undefined && !steps.get(prefix + key) && steps.get(prefix + was) ? was : key;
  }

  function call<T>(given: string, options: Renamed | undefined, ask: (key: string) => Promise<T>): Promise<T> {
    const key = keyOf(given, options);
    return order.hold(find(key), ask(key));
  }

  /** Today's wait is left open: only the recording ends it. */
  function wait(given: string, options: Renamed | undefined, ask: (key: string) => unknown, event?: WorkflowEvent) {
    const key = keyOf(given, options);
    const recorded = find(key);
    ask(key);
    return order.hold(recorded, dataOf(recorded, event), true) as Promise<never>;
  }

  function value(method: "now" | "random", key: string): number {
    find(key);
    const fresh = w[method](key);
    return steps.value(`w.${method}`, prefix + key) ?? fresh;
  }

  return {
    sessionId: w.sessionId,
    call: (key: string, tool: string | Capability, args: unknown, options?: Renamed) =>
      call(key, options, (key) => w.call(key, playback.tool(tool) as string, args, options)),
    step: (key, run, options) => call(key, options, (key) => w.step(key, run, options)),
    agent: (key, agent, task, options) =>
      call(key, options, (key) => w.agent(key, playback.agent(agent) as typeof agent, task, options)),
    start: (key, flow, input, options) => call(key, options, (key) => w.start(key, flow, input, options)),
    sleep: (key, duration, options) => wait(key, options, (key) => w.sleep(key, duration, options)),
    sleepUntil: (key, date, options) => wait(key, options, (key) => w.sleepUntil(key, date, options)),
    waitFor: (key: string, event: WorkflowEvent, options: Renamed = {}) =>
      wait(key, options, (key) => w.waitFor(key, event, options), event),
    waitForAny(key: string, events: Record<string, WorkflowEvent>, options = {}) {
      void w.waitForAny(key, events, options);
      const waits = Object.entries(events ?? {}).map(async ([type, event]) => {
        const data: unknown = await wait(`${key}/${type}`, undefined, () => {}, event);
        return data === undefined ? undefined : { type, data };
      });
      return Promise.race(waits) as Promise<never>;
    },
    now: (key) => value("now", key),
    random: (key) => value("random", key),
    // A run that has no record of it passed this point before the code had the call.
    patched: (id) => steps.value("w.patched", `${prefix}#patched/${id}`) ?? false,
    continueWith: (input) => w.continueWith(input),

    map(key, items, itemKeyOf, each, options) {
      if (typeof itemKeyOf !== "function" || typeof each !== "function")
        return w.map(key, items, itemKeyOf, each, options);
      const begun: { key: string; turn: Promise<void>; ready(): void }[] = [];
      let hasFailed = false;
      const register: typeof itemKeyOf = (item, at) => {
        const itemKey = itemKeyOf(item, at);
        let ready = (): void => {};
        const isReady = new Promise<void>((resolve) => {
          ready = resolve;
        });
        const turn = order.hold(find(`${key}/${itemKey}`), isReady);
        begun.push({ key: `${prefix}${key}/${itemKey}`, turn, ready });
        return itemKey;
      };
      // No further item begins, then or now.
      function fail(): void {
        if (hasFailed) return;
        hasFailed = true;
        for (const item of begun) {
          const recorded = steps.get(item.key);
          if (recorded) order.drop(recorded);
          else steps.forgetUnrecorded(item.key);
        }
      }
      const play = async (inner: WorkflowContext, item: Parameters<typeof each>[1], at: number) => {
        const own = begun[at] as (typeof begun)[number];
        own.ready();
        await own.turn;
        try {
          return await each(recordedContext(inner, playback, `${own.key}/`), item, at);
        } catch (error) {
          fail();
          throw error;
        }
      };
      return w.map(key, items, register, play, options) as Promise<never>;
    },
  } as WorkflowContext;
}

/** The data of the event that the wait took, by today's schema. */
async function dataOf(recorded: RecordedCall | undefined, event: WorkflowEvent | undefined): Promise<unknown> {
  const result = recorded && resultOf(recorded.call);
  if (!event || result?.tookEvent === undefined) return undefined;
  const parsed = await parseWithZod(event.schema, JSON.parse(result.output.text));
  if ("fault" in parsed)
    throw new Error(`The recorded event "${event.name}" does not fit its schema: ${parsed.fault}.`);
  return parsed.value;
}

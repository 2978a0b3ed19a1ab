import { setTimeout as sleep } from "node:timers/promises";
import { type CheckpointStore, NonokaError, type Trace } from "@nonoka/core";
import { findHistoryFault, messageOf } from "@nonoka/core/internal";
import { Runner, type RunResult } from "@nonoka/runtime";
import { type Crash, describeCrash } from "./describe-crash.js";
import { type CrashPoint, Life } from "./life.js";
import { mortalStore } from "./mortal-store.js";
import { isInDoubt, type Outcome, play } from "./play.js";
import type { Scenario } from "./scenario.js";
import { World } from "./world.js";

export interface Trial {
  /** Absent if a workflow could not go on from its own journal. */
  outcome: Outcome | undefined;
  effects: readonly unknown[];
  /** What `verify` threw, and histories that a provider would refuse. */
  faults: string[];
  passed: Life["passed"];
  crash: Crash | undefined;
}

/** Plays a scenario to its end, through one crash if a point is given. A new Runner takes over, as a new process would. */
export async function runTrial(scenario: Scenario, startedAt: number, point: CrashPoint | undefined): Promise<Trial> {
  const { providers, hooks, middleware, prices, memory } = scenario;
  const faults: string[] = [];
  const life = new Life(point);
  let crash: Crash | undefined;
  let hasRunWorkflow = false;

  try {
    const world = new World(scenario, startedAt);
    const { disk, clock } = world;
    const boot = (checkpoint: CheckpointStore): Runner => {
      const runner = new Runner({ checkpoint, providers, hooks, middleware, prices, memory, clock, writeRetryMs: 0 });
      runner.hooks.on("onLlmRequest", ({ request }) => {
        const fault = findHistoryFault(request.messages);
        if (fault) faults.push(`The model was sent a history in which ${fault}.`);
      });
      runner.hooks.on("onSessionStart", ({ paradigm }) => {
        hasRunWorkflow ||= paradigm === "workflow";
      });
      return runner;
    };
    const liveThrough = async (): Promise<Outcome> => {
      const first = await life
        .run(() => play(boot(mortalStore(disk, life)), scenario, world, life.signal))
        .catch((error) => (life.death ? undefined : Promise.reject(error)));
      if (!life.death || !point) return first as Outcome;
      crash = await describeCrash(life.death, point, world);
      // A workflow that reads Date.now() must not get the same millisecond again.
      if (hasRunWorkflow) await sleep(2);
      return play(boot(disk), scenario, world);
    };

    const outcome = await liveThrough().catch((error) => {
      if (!(error instanceof NonokaError && error.code === "code_changed")) throw error;
      faults.push(`A workflow's body is not deterministic (code_changed). ${error.message}`);
      return undefined;
    });
    const effects = await scenario.effects();
    if (outcome && !point && !scenario.verify) {
      const mayWait = scenario.runFor !== undefined;
      faults.push(...(await findUnfinishedWork("It", outcome.result, boot(disk), mayWait)));
      for (const { name, result } of outcome.children)
        faults.push(...(await findUnfinishedWork(`Its child "${name}"`, result, boot(disk), mayWait)));
    }
    try {
      if (outcome && !needsPerson(outcome)) await scenario.verify?.(outcome.result, boot(disk));
    } catch (error) {
      faults.push(`verify() threw: ${messageOf(error)}`);
    }
    return { outcome, effects, faults, passed: life.passed, crash };
  } finally {
    await scenario.close?.();
  }
}

export function needsPerson({ result, children }: Outcome): boolean {
  return isInDoubt(result) || children.some((child) => isInDoubt(child.result));
}

/**
 * Why the run with no crash stopped short, if it did. A scenario that never gets to its effects would pass at every
 * crash point. A scenario with `verify` is not asked, since that says what it expects.
 */
async function findUnfinishedWork(
  subject: string,
  result: RunResult<unknown>,
  runner: Runner,
  mayWait: boolean,
): Promise<string[]> {
  if ("termination" in result)
    return [`${subject} ${result.status} (${result.termination.reason}): ${result.termination.message}`];
  if (result.status === "paused")
    return [`${subject} waits for ${result.pending.map(({ tool }) => tool).join(", ")}. Answer with decide().`];
  if (result.status === "waiting" && !mayWait)
    return [`${subject} waits for the event ${result.events.join(", ")}. Add sends(event, data) to events.`];
  for (let from: number | undefined = 0; from !== undefined; ) {
    const { spans, next }: Trace = await runner.getTrace(result.sessionId, { from });
    const refused = spans.find(
      ({ kind, status, details }) => kind === "tool" && status === "error" && !details.attempts,
    );
    if (refused) return [`A call never ran: ${refused.details.result}`];
    from = next;
  }
  return [];
}

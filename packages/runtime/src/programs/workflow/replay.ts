import { type Agent, NonokaError, type Termination } from "@nonoka/core";
import { type Call, isFromBody, isWorkflow, messageOf, type Run, resultOf, stepOf } from "@nonoka/core/internal";
import { inBrief } from "../../calls/describe-effects.js";
import type { CallScope } from "../../calls/scope.js";
import { Frame } from "../../frames/frame.js";
import { Body } from "./body.js";
import { workflowContext } from "./context.js";
import { FAILED } from "./failure.js";
import { parseInput } from "./input.js";
import { isInsertedRead, runInserted } from "./inserted-reads.js";
import { hasEffect, type Operation, type Recorded, UNDO, WAIT_FOR } from "./operation.js";

/** A body that has had all the results that the journal holds. */
export interface Replayed {
  readonly body: Body;
  /** The open operations that the journal says can go on. */
  readonly woken: Recorded[];
  /** Why the run is being undone, if it is. The body then does nothing more. */
  failure: Termination | undefined;
}

/**
 * A body that stops to wait is kept for as long as its session is cached, so that the next event costs one result and
 * not a replay. It is only a cache. `rounds` and `forgotten` tell whether the calls that it knows are still the run's.
 */
const kept = new WeakMap<Run, Replayed & { rounds: number; forgotten: number }>();

export function keep(replayed: Replayed): void {
  const { scope, state } = replayed.body.frame;
  const { run } = scope.thread;
  kept.set(run, { ...replayed, rounds: run.rounds, forgotten: state?.forgotten?.length ?? 0 });
}

export function keptBody({ thread }: CallScope): Body | undefined {
  return kept.get(thread.run)?.body;
}

/** Brings the run's body up to the journal's end, and causes no effect. Throws `code_changed` if it cannot go on. */
export async function replay(scope: CallScope): Promise<Replayed> {
  const replayed = takeKept(scope) ?? (await begin(scope));
  const { body, woken } = replayed;
  const marker = body.frame.claim(FAILED);
  if (marker) replayed.failure = JSON.parse(resultOf(marker)?.output.text as string);
  const forgotten = lazily(() => new Set(body.frame.state?.forgotten));

  for (let checked = 0; !body.isOver; ) {
    for (; checked < body.asked.length; checked++) {
      const operation = body.asked[checked] as Operation;
      if (isInsertedRead(body, operation, forgotten)) await runInserted(body, operation);
    }
    for (const operation of body.collect()) woken.push(operation);
    if (!body.next) break;
    await body.deliver();
    if (scope.control.aborted) scope.control.check();
  }
  assertUnchanged(replayed);
  return replayed;
}

function takeKept(scope: CallScope): Replayed | undefined {
  const { run } = scope.thread;
  const found = kept.get(run);
  kept.delete(run);
  const forgotten = run.frames.main?.forgotten?.length ?? 0;
  if (found?.body.flow !== scope.agent || found.rounds !== run.rounds || found.forgotten !== forgotten)
    return undefined;
  const { body } = found;
  const added = body.frame.moveTo(scope);
  // Another process may have recorded the very things that this body has already asked for.
  if (added.length > 0 && (body.isOver || body.asked.length > 0)) return undefined;
  raiseHorizon(body, added);
  return found;
}

async function begin(scope: CallScope): Promise<Replayed> {
  const flow: Agent = scope.agent;
  if (!isWorkflow(flow)) throw codeChanged(scope, `"${flow.name}" was a workflow, and no longer is.`);
  const body = new Body(flow, new Frame(scope, { type: "code", step: "", after: 0 }));
  raiseHorizon(body, body.frame.unclaimed);
  await body.begin(workflowContext(body), await parseInput(flow, scope.thread.run.input));
  return { body, woken: [], failure: undefined };
}

function raiseHorizon(body: Body, calls: readonly Call[]): void {
  for (const call of calls) body.horizon = Math.max(body.horizon, afterOf(call));
}

function afterOf({ origin }: Call): number {
  return isFromBody(origin) ? origin.after : 0;
}

function assertUnchanged({ body, failure }: Replayed): void {
  const { scope, unclaimed: all } = body.frame;
  const unclaimed = all.filter((call) => !stepOf(call)?.startsWith(UNDO));
  const { ending, fault, asked } = body;
  const fresh = lazily(() => asked.filter(({ call }) => !call));

  // A mistake in a deploy must not fail a run, and undo it, at a point that it has passed before.
  const stopped = fault ?? (ending?.type === "threw" && !failure && `it now throws: ${messageOf(ending.error)}`);
  const wentFurther = body.horizon > body.position || unclaimed.some((call) => afterOf(call) >= body.position);
  if (stopped && wentFurther) throw codeChanged(scope, stopped.replace(/^Workflow ".*?": /, ""));

  const effect = unclaimed.find((call) => hasEffect(scope.journal.session, call));
  if (effect) throw codeChanged(scope, describeMissing(effect, fresh()));

  // Under a new key, the wait would begin again, and its event would never come again.
  const awaited = lazily(() => new Map(fresh().map(({ key, work }) => [work.type === "event" && work.name, key])));
  for (const call of unclaimed.filter((each) => each.tool === WAIT_FOR && resultOf(each)?.tookEvent !== undefined)) {
    const key = awaited().get(JSON.parse(call.proposed).event);
    if (key) throw codeChanged(scope, `"${stepOf(call)}" has received the event that "${key}" now waits for.`);
  }
}

function describeMissing(call: Call, fresh: readonly Operation[]): string {
  const key = stepOf(call);
  const recorded = `"${key}" has called ${call.tool} with ${inBrief({ arguments: call.proposed })}`;
  const changed = fresh.find((operation) => operation.key === key || operation.was === key);
  if (changed) return `${recorded}, and now calls ${changed.tool} with ${inBrief({ arguments: changed.text })}.`;
  const blocker = fresh.find(({ work }) => work.type !== "value");
  return `${recorded}, and ${blocker ? `the code now comes to "${blocker.key}" first` : "the code no longer comes to it"}.`;
}

function codeChanged({ agent, info }: CallScope, what: string): NonokaError {
  const fix = `Restore the code, rename a step with { was }, or put the change behind w.patched(id). If the code is the same, keep clocks and random values out of the body.`;
  return new NonokaError(
    "code_changed",
    `Session "${info.sessionId}" no longer fits workflow "${agent.name}": ${what.replace(/\.?$/, ".")} ${fix}`,
  );
}

function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

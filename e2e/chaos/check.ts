import { isDeepStrictEqual } from "node:util";
import type { JournalRecord } from "@nonoka/core";
import type { SessionView } from "@nonoka/runtime";

export interface Step {
  tool: "lookup" | "charge" | "ship" | "refund";
  ms: number;
  /** What the reviewer says, if asked. */
  approved: boolean;
}

export interface Effect {
  effect: string;
  step: number;
}

/** What was asked of one session, what the world saw of it, and what the store has of it in the end. */
export interface Evidence {
  id: string;
  steps: Step[];
  /** False if every tool is transactional. */
  mayBeInDoubt: boolean;
  effects: Effect[];
  /** Each record that a worker was told had been committed. */
  acknowledged: JournalRecord[];
  session: SessionView | undefined;
  journal: JournalRecord[];
}

/** Empty if the session kept every guarantee. */
export function violationsOf({ id, steps, mayBeInDoubt, effects, acknowledged, session, journal }: Evidence): string[] {
  const found: string[] = [];
  const isInDoubt = session?.pending.length && session.pending.every(({ kind }) => kind === "in_doubt");
  if (session?.status !== "completed" && !(isInDoubt && mayBeInDoubt))
    found.push(`ended as ${session?.status ?? "missing"} ${session?.termination?.message ?? ""}`.trim());
  if (journal.filter(({ type }) => type === "run_started").length > 1) found.push("was started twice");

  for (const record of acknowledged) {
    if (!isDeepStrictEqual(journal[record.seq], record)) found.push(`lost committed record ${record.seq}`);
  }

  const finished = journal.filter((record) => record.type === "tool_finished");
  for (const record of journal) {
    if (record.type !== "tool_waiting" || record.kind !== "timer") continue;
    const woke = finished.find(({ callId }) => callId === record.callId);
    if (woke && woke.at < (record.until as number)) found.push(`woke early from ${record.callId}`);
  }

  const results = finished.filter(({ tool }) => tool !== "w.sleep");
  for (const [step, { tool, approved }] of steps.entries()) {
    const done = effects.filter((effect) => effect.step === step);
    const mayAct = tool !== "lookup" && (tool !== "refund" || approved);
    const result = results[step];
    if (done.length > 1) found.push(`repeated the effect of step ${step}`);
    if (done.length > 0 && !mayAct) found.push(`ran step ${step}, which was rejected`);
    if (mayAct && result && result.output.text !== done[0]?.effect) found.push(`has a wrong result for step ${step}`);
    if (!result && (session?.status === "completed" || (done.length > 0 && step > results.length)))
      found.push(`has no result for step ${step}`);
  }
  return found.map((violation) => `${id} ${violation}`);
}

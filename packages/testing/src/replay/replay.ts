import {
  type Agent,
  type Interceptor,
  type JournalRecord,
  type MemoryBackend,
  type ModelProvider,
  NonokaError,
  type RunEvent,
} from "@nonoka/core";
import { agentsWithin, providerOf } from "@nonoka/core/internal";
import { memoryStore, ownershipOf, Runner } from "@nonoka/runtime";
import { testClock } from "../test-clock.js";
import { type Difference, differences } from "./differences.js";
import { FIRST_STEP } from "./played-workflows.js";
import { RecordedMedia } from "./recorded-media.js";
import { journalSorter, type RecordedRun } from "./recording.js";
import { playAgain, postMessage } from "./stage.js";
import { StandIn } from "./stand-in.js";

export type ReplayOptions<Deps> = {
  /** Holds the stored session, which is only read. Its intercepting hooks apply, and no other hook is called. */
  runner: Runner;
  /** The agent, or the workflow, as it is today. */
  agent: Agent<Deps>;
  sessionId: string;
} & (unknown extends Deps ? { deps?: unknown } : { deps: NoInfer<Deps> });

export interface ReplayResult {
  matches: boolean;
  /** The first one. */
  difference?: Difference;
  /** The same, for a person. */
  report: string;
}

/**
 * Runs an agent against a stored session, which stands in for the model, the tools, the people, time and events. No
 * model is called, and no tool or step runs. Validation, approval checks, extensions and the bodies of workflows do,
 * and the first thing to come out otherwise is reported.
 *
 * @example
 * ```ts
 * const { report } = await replay({ runner, agent, sessionId });
 * ```
 */
export function replay<Deps>(options: ReplayOptions<Deps>): Promise<ReplayResult>;
export async function replay({ runner, agent, sessionId, deps }: ReplayOptions<unknown>): Promise<ReplayResult> {
  const records = await journalOf(runner, sessionId);
  const [recorded, played] = [journalSorter(), journalSorter()];
  for (const record of records) recorded.add(record);
  const [created] = records;
  const whose = created?.type === "session_created" ? ownershipOf(created) : {};
  const media = new RecordedMedia(runner, sessionId);
  const clock = testClock(created?.at);
  const settings = {
    clock,
    checkpoint: media.backing(memoryStore()),
    providers: providerNames(agent, records).map(neverCalled),
    prices: { costUsd: () => 0, contextWindow: () => undefined },
    hooks: {
      onToolStartIntercept: runner.hooks.get("onToolStartIntercept").map(exceptForOwnStep),
      onEvent: (event: RunEvent) => "seq" in event && played.add(event),
    },
    memory: runner.memory && readOnly(runner.memory),
  };

  for (const [index, run] of recorded.runs.entries()) {
    const standIn = new StandIn(run, media, (...sent) => postMessage(settings.checkpoint, sessionId, ...sent));
    const player = new Runner({ ...settings, middleware: standIn.middleware });
    const stage = {
      runner: player,
      clock,
      rewindTo: played.messages.seqOf(run.rewoundTo),
      options: { sessionId, deps, ...whose },
    };
    const found = await playAgain(stage, agent, run, standIn).then(
      () => differences(run, played.runs[index], `run ${index + 1}`),
      (error) => [refusal(run, `run ${index + 1}`, error)],
    );
    media.assertReadable();
    const [first] = found.sort((a, b) => a.seq - b.seq);
    if (first) return { matches: false, difference: { ...first, seq: Math.floor(first.seq) }, report: describe(first) };
  }
  const count = (type: string): number => records.filter((record) => record.type === type).length;
  return {
    matches: true,
    report: `No difference in ${count("model_replied")} model replies and ${count("tool_finished")} tool calls.`,
  };
}

function exceptForOwnStep(hook: Interceptor): Interceptor {
  return (call, run) => (call.step === FIRST_STEP ? undefined : hook(call, run));
}

/** That today's agent cannot take the recorded plan, edit or receipt is a difference like any other. */
function refusal({ start }: RecordedRun, where: string, error: unknown): Difference {
  if (!(error instanceof NonokaError)) throw error;
  return { seq: start.seq, where, what: "whether the run is accepted", recorded: "It is.", now: error.message };
}

async function journalOf(runner: Runner, sessionId: string): Promise<JournalRecord[]> {
  const records: JournalRecord[] = [];
  for await (const event of runner.watch(sessionId, { until: "now" })) if ("seq" in event) records.push(event);
  return records;
}

/** Those of the agent with its sub-agents and handoffs, and those that extensions and the agents of workflows were seen to use. */
function providerNames(root: Agent, records: readonly JournalRecord[]): string[] {
  const models = [
    ...[...agentsWithin(root)].flatMap(({ models }) => models),
    ...records.flatMap((record) => ("spend" in record ? (record.spend?.model ?? []) : [])),
    ...records.flatMap((record) => (record.type === "model_briefed" && record.briefing?.settings.models) || []),
  ];
  return [...new Set(models.map(providerOf))];
}

function readOnly(memory: MemoryBackend): MemoryBackend {
  return {
    search: (...args) => memory.search(...args),
    list: (...args) => memory.list(...args),
    add: async (_, { id = "replayed", ...entry }) => ({ id, createdAt: Date.now(), ...entry }),
    delete: async () => false,
    close: async () => {},
  };
}

function neverCalled(name: string): ModelProvider {
  return { name, generate: () => Promise.reject(new Error("A replay calls no model.")) };
}

const CONTEXT_CHARACTERS = 60;

/** Shows both sides from just before the point where they part. */
function describe({ where, what, recorded, now, seq }: Difference): string {
  let same = 0;
  while (same < recorded.length && recorded[same] === now[same]) same++;
  const from = Math.max(0, same - CONTEXT_CHARACTERS);
  const show = (text: string): string => {
    const to = same + CONTEXT_CHARACTERS * 3;
    return `${from > 0 ? "…" : ""}${text.slice(from, to).replace(/\s*\n\s*/g, " ")}${text.length > to ? "…" : ""}`;
  };
  return `The first difference is in ${where} (record ${Math.floor(seq)}): ${what}.\n  recorded: ${show(recorded)}\n  now:      ${show(now)}`;
}

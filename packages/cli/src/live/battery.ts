import type { Config } from "@nonoka/config";
import { defineAgent, ModelError, type ModelReply, type ModelRequest, type RunEvent, type Usage } from "@nonoka/core";
import { addSpend, answerOf, emptyUsage, excerpt } from "@nonoka/core/internal";
import { observe } from "../runs/observe.js";
import { Budget, hasImage } from "./budget.js";
import { type Evidence, type Outcome, outcomeOf } from "./outcome.js";
import { createProbes, type Probe, type ProbeName } from "./probes.js";
import { AGENT_NAME, scratchRunner } from "./scratch-runner.js";
import type { Target } from "./targets.js";

export interface ProbeReport extends Omit<Outcome, "isFinal"> {
  name: ProbeName;
}

export interface BatteryReport {
  probes: ProbeReport[];
  /** All that were sent, the refused ones too. */
  requests: number;
  usage: Usage;
}

const MAX_ANSWER_LENGTH = 300;

/** Runs every probe against one model, and stops at a fault that the rest would meet too. */
export async function runBattery(
  config: Config,
  { model, settings, timeoutMs }: Target,
  { signal, onProbe }: { signal: AbortSignal; onProbe(report: ProbeReport): void },
): Promise<BatteryReport> {
  const budget = new Budget(settings.maxTokens);
  const usage = emptyUsage();
  const probes: ProbeReport[] = [];
  let isKeyAccepted = false;
  let firstError: string | undefined;
  let current: { probe: Probe; evidence: Evidence };
  const runner = await scratchRunner(config, {
    hooks: {
      onLlmUsage: (spend) => addSpend(usage, spend),
      onToolStart: () => void current.evidence.heldCalls++,
    },
    // Innermost, so it sees just what reaches the provider.
    middleware: {
      model: ({ request }, next) => watch(current, request, () => budget.spend(request, next)),
      tool(_call, next) {
        current.evidence.heldCalls--;
        return next();
      },
    },
  });

  async function runProbe(probe: Probe): Promise<Outcome> {
    const evidence: Evidence = { replies: 0, textPieces: 0, heldCalls: 0, changes: [] };
    current = { probe, evidence };
    // A new agent for each, since an agent learns what a model refuses, and warns of it only once.
    const agent = defineAgent({
      ...settings,
      name: AGENT_NAME,
      model,
      tools: probe.tools ?? [],
      output: probe.output,
      maxTurns: 3,
      maxOutputRepairs: 1,
      defaultRetry: { maxRetries: 1 },
      runtimeLimits: { modelTimeoutMs: timeoutMs },
    });
    const stream = runner.runReactStream(agent, probe.prompt, { signal });
    const result = await observe(runner, stream, (event) => note(evidence, event));
    isKeyAccepted ||= evidence.replies > 0;
    const outcome = outcomeOf(probe, result, { ...evidence, isKeyAccepted, firstError, exhausted: budget.exhausted });
    if (probes.length === 0) firstError = outcome.error;
    return outcome;
  }

  let isOver = false;
  for (const probe of createProbes()) {
    const ended: Outcome =
      isOver || signal.aborted ? { status: "not_tried", summary: "Not tried." } : await runProbe(probe);
    const { isFinal, ...outcome } = ended;
    isOver ||= isFinal === true;
    const report = { name: probe.name, ...forDisplay(outcome, config) };
    probes.push(report);
    onProbe(report);
  }
  return { probes, requests: budget.requests, usage };
}

/** A reply is cut short only once it is redacted, since half of a key would not be recognised. */
function forDisplay(outcome: Outcome, { redact }: Config): Outcome {
  const { error, answer, changes } = outcome;
  return {
    ...outcome,
    error: error && redact(error),
    answer: answer && excerpt(redact(answer), MAX_ANSWER_LENGTH),
    changes: changes?.map(redact),
  };
}

async function watch(
  { probe, evidence }: { probe: Probe; evidence: Evidence },
  request: ModelRequest,
  send: () => Promise<ModelReply>,
): Promise<ModelReply> {
  // Without its image or its tool, a probe could only mislead, so it is not paid for.
  if (probe.name === "image" && !hasImage(request)) evidence.leftOut = "image";
  if (probe.tools && request.tools.length === 0) evidence.leftOut = "tool";
  if (evidence.leftOut) throw new Error(`The ${evidence.leftOut} was left out.`);
  try {
    const reply = await send();
    evidence.replies++;
    evidence.said = answerOf(reply);
    return reply;
  } catch (error) {
    if (error instanceof ModelError) evidence.error = error;
    throw error;
  }
}

function note(evidence: Evidence, event: RunEvent): void {
  if (event.type === "text_delta") evidence.textPieces++;
  if (event.type === "reset") evidence.textPieces = 0;
  if (event.type === "tool_finished" && event.status === "rejected") evidence.denial = event.output.text;
  if (event.type === "warning") evidence.changes.push(event.message);
  if (event.type === "context_compacted") evidence.compaction = event.reason;
  if (event.type === "loop_steered")
    for (const { feedback } of event.decisions)
      if (feedback) evidence.changes.push(`It was asked again: ${gistOf(feedback)}.`);
}

/** The details may quote a piece of the reply that is too short for `redact` to recognise. */
function gistOf(feedback: string): string {
  return feedback.split(/[:.]/, 1)[0] as string;
}

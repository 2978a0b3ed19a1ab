import type { Agent } from "../agent/agent.js";
import { NonokaError } from "../errors/nonoka-error.js";
import { isObject, type JsonSchema } from "../json/json.js";
import type { TerminationReason } from "../session/outcome.js";
import type { Awaitable, Capability } from "../tools/capability.js";
import { isCapability } from "../tools/tool-checks.js";
import type { AnswerContext, LoopExtension } from "./loop-extension.js";
import type { FinishedCall } from "./steering-context.js";

export type Verdict = { passed: boolean; feedback?: string | undefined; score?: number | undefined };

/**
 * Judges an answer, and gives a verdict. It is a function, a tool that takes `{ task, answer }`, or an agent that is
 * given both as its task.
 *
 * @example
 * ```ts
 * const isShort: Evaluator = ({ answer }) => ({ passed: answer.length < 200, feedback: "Make it shorter." });
 * ```
 */
export type Evaluator<Deps = unknown> =
  ((ctx: AnswerContext<Deps>) => Awaitable<Verdict>) | Capability<Deps> | Agent<Deps>;

/**
 * How `runReflective` judges an agent's answers, and how often it asks for a better one.
 *
 * @example
 * ```ts
 * const reflection: Reflection = { evaluate: ({ answer }) => ({ passed: answer.length < 12, feedback: "Shorter." }) };
 * defineAgent({ name: "writer", model: "openai/gpt-5", reflection });
 * ```
 */
export interface Reflection<Deps = unknown> {
  evaluate: Evaluator<Deps>;
  /** How many answers are judged in all. 3 by default. */
  maxIterations?: number;
}

/**
 * One thing that must be true of a run's finished calls before its answer counts.
 *
 * @example
 * ```ts
 * const hasRefunded: CompletionRule = {
 *   description: "the order has been refunded",
 *   isMet: (calls) => calls.some(({ tool, status }) => tool === "refund" && status === "ok"),
 * };
 * ```
 */
export interface CompletionRule {
  /** What must be true, as the model is told while it is not. */
  readonly description: string;
  isMet(evidence: readonly FinishedCall[], answer: string): Awaitable<boolean>;
}

/**
 * Evidence that the journal must hold before a final answer counts.
 *
 * @example
 * ```ts
 * const completionContract: CompletionContract = { rules: [toolSucceeded(refund)], maxCorrections: 2 };
 * defineAgent({ name: "support", model: "openai/gpt-5", tools: [refund], completionContract });
 * ```
 */
export interface CompletionContract {
  rules: readonly CompletionRule[];
  /** How many times an answer is sent back. 1 by default. */
  maxCorrections?: number;
  /** What unmet rules then do: fail the run (`strict`, the default), or only show in its trace. */
  enforcement?: "strict" | "advisory";
}

export type JudgedAnswer = Verdict & { answer: string };
export type ReviewState = { attempts: number; rejections: number; best: JudgedAnswer };

export interface AnswerReviewOptions<Deps> {
  name: string;
  evaluator: Evaluator<Deps>;
  /** How many times an answer is sent back. */
  maxRepairs: number;
  /** Why the run fails once repairs run out. With none, the answer is let through. */
  reason: TerminationReason | undefined;
}

/** The one way that answers are judged and sent back: reflection, verifiers and contracts are all built on it. */
export function answerReview<Deps>(options: AnswerReviewOptions<Deps>): LoopExtension<NoInfer<Deps>, ReviewState> {
  const { name, evaluator, maxRepairs, reason } = options;
  return {
    name,
    async beforeFinalAnswer(ctx) {
      const verdict = await judge(evaluator, ctx);
      const { attempts = 0, rejections = 0, best } = ctx.state ?? {};
      const isBest = !best || verdict.passed || (verdict.score ?? -Infinity) >= (best.score ?? -Infinity);
      const state = {
        attempts: attempts + 1,
        rejections: verdict.passed ? rejections : rejections + 1,
        best: isBest ? { ...verdict, answer: ctx.answer } : best,
      };
      const feedback = verdict.feedback || "The answer was not accepted.";
      if (!verdict.passed && rejections < maxRepairs) return { state, details: verdict, feedback };
      if (!verdict.passed && reason) return { state, details: verdict, failure: { reason, message: feedback } };
      return { state, details: verdict };
    },
  };
}

const VERDICT_SCHEMA: JsonSchema = {
  type: "object",
  properties: { passed: { type: "boolean" }, feedback: { type: "string" }, score: { type: "number" } },
  required: ["passed", "feedback"],
  additionalProperties: false,
};

async function judge<Deps>(evaluator: Evaluator<Deps>, ctx: AnswerContext<Deps>): Promise<Verdict> {
  const verdict = await ask(evaluator, ctx);
  if (!isObject(verdict) || typeof verdict.passed !== "boolean") {
    const got = JSON.stringify(verdict)?.slice(0, 200);
    throw new NonokaError("invalid_argument", `An evaluator must give { passed, feedback, score? }, but gave ${got}.`);
  }
  const { passed, feedback, score } = verdict;
  return {
    passed,
    ...(typeof feedback === "string" && { feedback }),
    ...(typeof score === "number" && Number.isFinite(score) && { score }),
  };
}

function ask<Deps>(evaluator: Evaluator<Deps>, ctx: AnswerContext<Deps>): unknown {
  const { task, answer } = ctx;
  if (typeof evaluator === "function") return evaluator(ctx);
  if (isCapability(evaluator)) return ctx.callTool(evaluator, { task, answer });
  const agent = evaluator as Agent<Deps>;
  const brief = `Judge whether the answer fulfils the task, and say what to improve.\n\n${JSON.stringify({ task, answer }, null, 2)}`;
  return ctx.runAgent({ ...agent, output: agent.output ?? { jsonSchema: VERDICT_SCHEMA } }, brief);
}

import { messageOf } from "@nonoka/core/internal";
import { digestOf } from "../digest.js";
import {
  isBuiltIn,
  type Score,
  type ScoreReport,
  type Scorer,
  type ScorerArgs,
  type ScorerContext,
  type ScorerEntry,
} from "./scorer.js";
import { quote } from "./wording.js";

/** The scores of a program's own scorers, which may have paid a model for them. */
export type StoredScores = Record<string, Grade>;

type Grade = Omit<ScoreReport, "status">;

/** Runs each scorer that has no score in `stored`, and adds the new ones there. */
export async function grade(
  entries: readonly ScorerEntry[],
  args: ScorerArgs,
  context: ScorerContext,
  stored: StoredScores,
): Promise<ScoreReport[]> {
  const reports: ScoreReport[] = [];
  for (const [index, entry] of entries.entries()) {
    const { scorer, atLeast } = typeof entry === "function" ? { scorer: entry, atLeast: 1 } : entry;
    const key = isBuiltIn(scorer) ? undefined : digestOf([index, String(scorer), args.expected ?? null]);
    try {
      const given = (key && stored[key]) || (await run(scorer, args, context));
      if (key) stored[key] = given;
      const status = given.score === null ? "skipped" : given.score >= atLeast ? "passed" : "failed";
      const reason = given.reason ?? (status === "failed" ? explain(given.score, atLeast, args) : undefined);
      reports.push({ ...given, status, ...(reason && { reason }) });
    } catch (error) {
      reports.push({
        name: scorer.name || `scorer ${index + 1}`,
        status: "error",
        score: null,
        reason: messageOf(error),
      });
    }
  }
  return reports;
}

async function run(scorer: Scorer, args: ScorerArgs, context: ScorerContext): Promise<Grade> {
  // Copies, so that a scorer which sorts a list cannot change what the next one sees.
  const given: Partial<Score> | undefined = await scorer(
    { ...args, calls: [...args.calls], transcript: [...args.transcript] },
    context,
  );
  if (given?.error) throw given.error;
  const score = typeof given?.score === "boolean" ? Number(given.score) : given?.score;
  if (typeof given?.name !== "string" || !(score === null || (typeof score === "number" && score >= 0 && score <= 1)))
    throw new Error(`It must return { name, score }, with a score from 0 to 1. It returned ${quote(given)}.`);
  const reason = given.reason ?? given.metadata?.rationale;
  return { name: given.name, score, ...(typeof reason === "string" && { reason }) };
}

function explain(score: number | null, atLeast: number, { output, expected }: ScorerArgs): string {
  const answers = expected === undefined ? "" : ` The answer is ${quote(output)}, and ${quote(expected)} is expected.`;
  return `It scored ${Number(score?.toFixed(3))}, and needs ${atLeast}.${answers}`;
}

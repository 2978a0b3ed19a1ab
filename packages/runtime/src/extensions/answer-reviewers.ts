import type { CompletionContract, LoopExtension, Reflection } from "@nonoka/core";
import { answerReview } from "@nonoka/core/internal";
import type { AgentScope } from "./scope.js";

export const REFLECTION = "nonoka:reflection";

/** The built-in extensions that judge an answer, after the agent's own. */
export function answerReviewers({ agent, thread }: AgentScope): LoopExtension[] {
  const { completionContract, reflection } = agent;
  return [
    ...(reflection && thread.run.paradigm === "reflective" ? [reflectionReview(reflection)] : []),
    // Last, so that its evidence includes whatever an evaluator has done.
    ...(completionContract ? [contractReview(completionContract)] : []),
  ];
}

function contractReview({ rules, maxCorrections = 1, enforcement }: CompletionContract): LoopExtension {
  return answerReview({
    name: "nonoka:contract",
    maxRepairs: maxCorrections,
    reason: enforcement === "advisory" ? undefined : "completion_contract_unmet",
    async evaluator(ctx) {
      const evidence = await ctx.evidence();
      const unmet: string[] = [];
      for (const rule of rules) if (!(await rule.isMet(evidence, ctx.answer))) unmet.push(`- ${rule.description}`);
      return unmet.length === 0
        ? { passed: true }
        : { passed: false, feedback: `The task is not complete until:\n${unmet.join("\n")}` };
    },
  });
}

function reflectionReview({ evaluate, maxIterations = 3 }: Reflection): LoopExtension {
  return answerReview({
    name: REFLECTION,
    evaluator: evaluate,
    maxRepairs: maxIterations - 1,
    reason: "reflection_exhausted",
  });
}

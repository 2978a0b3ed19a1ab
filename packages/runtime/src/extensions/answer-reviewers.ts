import type { CompletionContract, LoopExtension, Reflection } from "@nonoka/core";
import { answerReview } from "@nonoka/core/internal";
import type { AgentScope } from "./scope.js";

export const REFLECTION = "nonoka:reflection";

/** The built-in extensions that judge an answer, after the agent's own. After a handoff, it must pass both agents'. */
export function answerReviewers({ entry, agent, thread }: AgentScope): LoopExtension[] {
  const isHandedOff = agent.name !== entry.name;
  const suffix = `@${agent.name}`;
  return [
    isHandedOff && agent.reflection && reflectionReview(agent.reflection, suffix),
    thread.run.paradigm === "reflective" && entry.reflection && reflectionReview(entry.reflection),
    // Last, so that their evidence includes whatever an evaluator has done.
    isHandedOff && agent.completionContract && contractReview(agent.completionContract, suffix),
    entry.completionContract && contractReview(entry.completionContract),
  ].filter((review) => typeof review === "object");
}

function contractReview({ rules, maxCorrections = 1, enforcement }: CompletionContract, suffix = ""): LoopExtension {
  return answerReview({
    name: `nonoka:contract${suffix}`,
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

function reflectionReview({ evaluate, maxIterations = 3 }: Reflection, suffix = ""): LoopExtension {
  return answerReview({
    name: REFLECTION + suffix,
    evaluator: evaluate,
    maxRepairs: maxIterations - 1,
    reason: "reflection_exhausted",
  });
}

import { type Agent, NonokaError } from "@nonoka/core";
import type { ReviewState, Session } from "@nonoka/core/internal";
import { parseAnswer } from "../../extensions/answer.js";
import { REFLECTION } from "../../extensions/answer-reviewers.js";
import type { Program } from "../contract/program.js";
import { runReactLoop } from "./react-loop.js";

export const reactProgram: Program = {
  usesModel: true,
  run: runReactLoop,

  async resultFields({ agent, session, parsed }) {
    const { status, reply } = session.root.run;
    if (status !== "completed") return {};
    const data = agent.output && parsed && parsed.text === reply?.text ? parsed.data : await storedData(agent, session);
    return reply?.sources ? { data, sources: structuredClone(reply.sources) } : { data };
  },
};

/** The same loop, in which the agent's `reflection` is one more reviewer of the answer. */
export const reflectiveProgram: Program = {
  ...reactProgram,

  async resultFields(run) {
    const { status, extensionState } = run.session.root.run;
    const review = extensionState[REFLECTION] as ReviewState | undefined;
    const fields = await reactProgram.resultFields(run);
    return {
      ...fields,
      iterations: review?.attempts ?? 0,
      ...(status === "failed" && { best: structuredClone(review?.best) }),
    };
  },
};

async function storedData(agent: Agent, { id, root }: Session): Promise<unknown> {
  const parsed = await parseAnswer(agent, root.run.reply?.text ?? "");
  if ("value" in parsed) return parsed.value;
  throw new NonokaError(
    "output_changed",
    `Session "${id}" completed with an answer that the agent's output schema no longer accepts (${parsed.fault}). getSession() has its text.`,
  );
}

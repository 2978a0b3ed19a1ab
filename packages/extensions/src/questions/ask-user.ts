import { type Duration, externalTool, type Tool } from "@nonoka/core";

export interface AskUserOptions {
  /** `"ask_user"` by default. */
  name?: string | undefined;
  description?: string | undefined;
  /** If the user has not answered after this long, the model is told so, and goes on. */
  expiresIn?: Duration | undefined;
}

const PARAMETERS = {
  type: "object",
  properties: {
    question: { type: "string", minLength: 1, description: "The question, as the user will read it." },
    choices: {
      type: "array",
      items: { type: "string" },
      maxItems: 20,
      description: "Likely answers. The user may give another.",
    },
  },
  required: ["question"],
  additionalProperties: false,
};

/**
 * The `ask_user` tool. The run pauses on the question, and the user's next message is the call's result.
 *
 * @example
 * ```ts
 * const agent = defineAgent({ name: "support", model: "openai/gpt-5", tools: [askUser()] });
 * const { sessionId } = await runner.runReact(agent, "Refund my order."); // paused: "Which order?"
 * await runner.send(agent, sessionId, "Order 7.");
 * ```
 */
export function askUser(options: AskUserOptions = {}): Tool<{ question: string; choices?: string[] }, string> {
  const {
    name = "ask_user",
    description = "Ask the user one question, and wait for the answer. Use it when you cannot go on without knowing.",
    ...rest
  } = options;
  const asking = { by: "owner", isQuestion: true, execution: { readOnly: true } };
  return externalTool({ ...rest, name, description, parameters: PARAMETERS, ...asking }) as Tool<never, never>;
}

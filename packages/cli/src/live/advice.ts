import type { ModelError } from "@nonoka/core";
import type { ProbeName } from "./probes.js";

const TOOLS = "Use a model that is trained to call tools, on a server that has tool calling switched on.";
const NO_IMAGES = "If the model takes no images, give its provider capabilities: { images: false }.";

/** What to try next. */
export const ADVICE = {
  auth: "Check the provider's api_key or its variable, and that the key may use this model.",
  quota: "Add credit to the account, or raise its spending limit.",
  rateLimit: "Wait, and run the check again.",
  network: "Check the provider's base_url, and that the server is running and can be reached from here.",
  notFound: "Check the model's name, and the provider's base_url (OpenAI's protocol usually ends in /v1) and api.",
  server: "Run the check again. If the error stays, look at the server's log or its status page.",
  timeout: "If the model is only slow, raise the agent's runtime_limits.model_timeout_ms.",
  cutOff: "Run the check with a higher --max-tokens, and raise the agent's max_tokens if that is lower.",
  config: "Correct the agent's settings, as the error says.",
  repeated: "The first probe met the same error, so start with that one.",
  wrongAnswer: {
    stream: "Check that the name is a chat model's, and that the server has the right chat template for it.",
    tool_call: TOOLS,
    error_result: TOOLS,
    image: `The server may have dropped the image. ${NO_IMAGES}`,
    structured_output:
      "Use a server that enforces a JSON schema, or a more capable model, for agents that have an output.",
  } satisfies Record<ProbeName, string>,
} as const;

const REFUSED: Record<ProbeName, string> = {
  stream: "Check the model's name, the agent's model settings and the provider's extra_body.",
  tool_call: TOOLS,
  error_result: TOOLS,
  image: NO_IMAGES,
  structured_output:
    "Give the provider capabilities: { structured_output: false }, which puts the schema in the prompt.",
};

export function adviceForRefusal(probe: ProbeName, { kind, message }: ModelError): string {
  // A thinking budget has to be below the limit on a reply, which the check has lowered.
  if (/budget_tokens/.test(message)) return ADVICE.cutOff;
  if (kind === "context_overflow")
    return "Give the server a larger context, or run the check with a lower --max-tokens.";
  return REFUSED[probe];
}

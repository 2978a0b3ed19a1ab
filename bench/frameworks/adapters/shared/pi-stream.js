// The scripted model as a pi-ai stream function. `createStream` is pi-ai's createAssistantMessageEventStream.
import { TOOL } from "../../workload.js";

const zero = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
export const MODEL = {
  id: "scripted",
  name: "scripted",
  api: "scripted",
  provider: "scripted",
  baseUrl: "",
  reasoning: false,
  input: ["text"],
  cost: zero,
  contextWindow: 1e9,
  maxTokens: 1000,
};

export const scriptedStream =
  (model, createStream) =>
  (_model, { messages }) => {
    const stream = createStream();
    const message = (content, stopReason, errorMessage) => ({
      role: "assistant",
      content,
      api: MODEL.api,
      provider: MODEL.provider,
      model: MODEL.id,
      stopReason,
      timestamp: Date.now(),
      usage: { ...zero, input: 1, output: 1, totalTokens: 2, cost: { ...zero, total: 0 } },
      ...(errorMessage && { errorMessage }),
    });
    const last = messages.at(-1);
    const lastResult = last.role === "toolResult" ? last.content[0].text : undefined;
    const reply = last.isError
      ? Promise.resolve({ text: `model told: ${lastResult}` }) // F: what the model hears of a tool cut by a crash
      : model(lastResult, () => messages.filter((m) => m.role === "toolResult").length);
    reply.then(
      ({ text, calls }) => {
        const reason = text ? "stop" : "toolUse";
        const content = text
          ? [{ type: "text", text }]
          : calls.map((c) => ({ type: "toolCall", id: c.id, name: TOOL.name, arguments: JSON.parse(c.json) }));
        stream.push({ type: "done", reason, message: message(content, reason) });
      },
      (error) => stream.push({ type: "error", reason: "error", error: message([], "error", error.message) }),
    );
    return stream;
  };

// The scripted model as an AI SDK language model (the SDK's own mock retains every prompt).
import { TOOL } from "../../workload.js";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

export function languageModel(model, specificationVersion) {
  async function doGenerate({ prompt }) {
    const last = prompt.at(-1);
    const reply = await model(
      last.role === "tool" ? last.content.at(-1).output.value : undefined,
      () => prompt.filter((m) => m.role === "tool").flatMap((m) => m.content).length,
    );
    const content = reply.text
      ? [{ type: "text", text: reply.text }]
      : reply.calls.map((c) => ({ type: "tool-call", toolCallId: c.id, toolName: TOOL.name, input: c.json }));
    return { content, finishReason: { unified: reply.text ? "stop" : "tool-calls" }, usage, warnings: [] };
  }
  async function doStream(request) {
    const { content, finishReason } = await doGenerate(request);
    const parts = content.flatMap((p) =>
      p.type !== "text"
        ? p
        : [
            { type: "text-start", id: "t" },
            { type: "text-delta", id: "t", delta: p.text },
            { type: "text-end", id: "t" },
          ],
    );
    return {
      stream: ReadableStream.from([
        { type: "stream-start", warnings: [] },
        ...parts,
        { type: "finish", finishReason, usage },
      ]),
    };
  }
  return { specificationVersion, provider: "scripted", modelId: "scripted", supportedUrls: {}, doGenerate, doStream };
}

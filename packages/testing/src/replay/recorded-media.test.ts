import { randomBytes } from "node:crypto";
import { defineAgent, externalTool, image, tool } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { calls, replay, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { RecordedMedia } from "./recorded-media.js";

const pictures = [0, 1, 2].map(() => image({ mediaType: "image/png", data: randomBytes(300_000) }));

async function recorded(store = memoryStore()) {
  const seen = [];
  const agent = defineAgent({
    name: "eye",
    model: "scripted/a",
    tools: [
      tool({ name: "shot", description: "", run: () => pictures[1] }),
      externalTool({ name: "ask", description: "" }),
    ],
    completionContract: {
      rules: [{ description: "looked", isMet: (calls) => seen.push(calls.map(({ result }) => result.stored.id)) > 0 }],
    },
  });
  const runner = new Runner({ providers: [scriptedModel([calls("shot"), calls("ask"), "Seen."])], checkpoint: store });
  const { pending } = await runner.runReact(agent, [pictures[0]], { sessionId: "s" });
  await runner.resumeExternalTools(agent, "s", { [pending[0].id]: pictures[2] });
  return { runner, agent, seen };
}

describe("replay of a session with large pictures", () => {
  it("gives the same results of tools and of hosts", async () => {
    const { runner, agent, seen } = await recorded();
    const [ids] = seen.splice(0);

    expect(await replay({ runner, agent, sessionId: "s" })).toMatchObject({ matches: true });
    // An id holds a digest of the bytes.
    expect(new Set(ids).size).toBe(2);
    expect(seen).toEqual([ids]);
  });

  it("throws if a picture is lost, rather than blame the agent", async () => {
    const store = memoryStore();
    const { agent } = await recorded(store);
    const runner = new Runner({ checkpoint: { ...store, readBlob: async () => undefined } });

    await expect(replay({ runner, agent, sessionId: "s" })).rejects.toMatchObject({ code: "media_not_found" });
  });

  it("keeps no copy of what the recording holds, and keeps anything else", async () => {
    const { runner } = await recorded();
    const media = new RecordedMedia(runner, "s");
    const store = memoryStore();
    const kept = [];
    function append(id, write) {
      kept.push(...write.blobs);
      return store.append(id, write);
    }
    const model = scriptedModel(["Seen."]);
    const stage = new Runner({ providers: [model], checkpoint: media.backing({ ...store, append }) });
    const [prompt] = (await runner.getSession("s")).messages;

    const parts = [...(await media.withData(prompt.content)), pictures[1]];
    await stage.runReact(defineAgent({ name: "eye", model: "scripted/a" }), parts);

    expect(model.requests[0].messages[0].content.map(({ data }) => data)).toEqual([pictures[0].data, pictures[1].data]);
    expect(Buffer.concat(kept.map(({ data }) => data)).toString("base64")).toBe(pictures[1].data);
  });
});

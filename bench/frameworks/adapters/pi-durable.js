// One Harness per store and one conversation per session. Telemetry is a no-op unless passed in.
// pi validates arguments itself, against the zod schema's JSON Schema.

import { setTimeout as sleep } from "node:timers/promises";
import { BACKGROUND_CONTEXT as context } from "@earendil-works/chord/context";
import { createModels, createProvider } from "@earendil-works/pi-ai/models";
import { createAssistantMessageEventStream } from "@earendil-works/pi-ai/utils/event-stream";
import {
  AssistantEntry,
  createRegistry,
  defineExtension,
  defineSignal,
  defineTool,
  Harness,
  hook,
  LiveDoc,
  MemoryStorage,
  ToolTask,
} from "@earendil-works/pi-durable";
import { z } from "zod";
import { INSTRUCTIONS, PROMPT, TOOL } from "../workload.js";
import { MODEL, scriptedStream } from "./shared/pi-stream.js";

// pi-durable has no approvals of its own: this is the README's recipe, a beforeTool hook asleep on a signal.
const Approval = defineSignal({ name: "approval", version: 1, schema: { type: "boolean" } });
const gate = hook(ToolTask, {
  beforeTool: async (_call, api, ctx) =>
    (await api.readSignal(Approval, "ok", ctx)) ? undefined : { sleep: { signals: [Approval.key("ok")] } },
});

export async function create({ model, execute, dbPath, approval }) {
  const stream = scriptedStream(model, createAssistantMessageEventStream);
  const models = createModels();
  models.setProvider(
    createProvider({
      id: MODEL.provider,
      models: [MODEL],
      api: { stream, streamSimple: stream },
      auth: { apiKey: { name: "none", resolve: async () => ({ auth: {} }) } },
    }),
  );
  const registry = createRegistry();
  registry.install(
    defineExtension({
      name: "bench",
      hooks: approval ? [gate] : [],
      tools: [
        defineTool({
          name: TOOL.name,
          description: TOOL.description,
          parameters: { ...z.toJSONSchema(TOOL.schema) },
          execute: async (args) => ({ output: [{ type: "text", text: await execute(args) }] }),
        }),
      ],
    }),
  );
  let db, storage;
  if (dbPath) {
    // what openNodeSqliteStorage does, keeping the connection
    const { openNodeSqliteDatabase } = await import("@earendil-works/pi-durable/storage/sqlite/node");
    const { SqliteStorage } = await import("@earendil-works/pi-durable/storage/sqlite");
    db = await openNodeSqliteDatabase(dbPath);
    storage = await SqliteStorage.open(db);
  }
  const settings = { compaction: { enabled: false } }; // the workload wants the whole history
  const harness = await Harness.open(storage ?? new MemoryStorage(), { models, registry, settings }, context);
  const agent = { model: { provider: MODEL.provider, modelId: MODEL.id }, instructions: INSTRUCTIONS };

  // Conversation ids are minted, not chosen. F runs one session, named 'session': that is the root conversation.
  const root = () => harness.root(context, { agent });
  const submit = (conversation, id) => conversation.submit({ type: "input", content: PROMPT, requestId: id }, context);
  async function answer(conversation, id) {
    const settled = await (await submit(conversation, id)).wait(context); // a known requestId finds its submission
    if (settled.status !== "done") throw new Error(`${settled.reason}: ${JSON.stringify(settled.detail)}`);
    return (await conversation.commit((tx) => tx.entry(AssistantEntry, settled.answer), context)).model[0].content[0]
      .text;
  }
  const slot = async (conversation) => (await harness.snapshot(LiveDoc, conversation.id, context))?.tools?.[0];
  return {
    async run(id) {
      const conversation = await (id === "session"
        ? root()
        : harness.createConversation({ ownership: { kind: "ownerless" }, agent }, context));
      if (!approval) return answer(conversation, id);
      await submit(conversation, id);
      while ((await slot(conversation))?.status !== "sleeping") await sleep(5);
      return "paused";
    },
    recover: async (id) => answer(await root(), id),
    async approve(id) {
      const conversation = await root();
      const result = await harness.signal((await slot(conversation)).taskId, Approval, "ok", true, context);
      if ((result.kind ?? result) !== "delivered") return `refused: ${JSON.stringify(result)}`;
      return answer(conversation, id);
    },
    synchronous: async () => (await db.get("PRAGMA synchronous")).synchronous,
  };
}

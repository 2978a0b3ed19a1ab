// A server for an agent that takes screenshots. It is started with a small heap, and prints its address.
import { randomBytes } from "node:crypto";
import { defineAgent, image, textOf, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { createServer, serve } from "@nonoka/server";
import { redisStore } from "@nonoka/store-redis";
import { sqliteStore } from "@nonoka/store-sqlite";

const [store, count, bytes] = JSON.parse(process.argv[2]);

const screenshot = tool({
  name: "screenshot",
  description: "Shows the screen.",
  execution: { readOnly: true },
  run: () => image({ data: randomBytes(bytes), mediaType: "image/png" }),
});
const submit = tool({
  name: "submit",
  description: "Submits the form.",
  needsApproval: { by: "manager" },
  run: () => "ok",
});
const agent = defineAgent({
  name: "browser",
  model: "scripted/eyes",
  tools: [screenshot, submit],
  maxTurns: null,
  maxSteps: null,
});

/** A scripted model. It writes each request out, as a provider does, and needs the latest screenshot whole. */
const model = {
  name: "scripted",
  capabilities: () => ({ contextWindow: 1_000_000 }),
  async generate({ messages }) {
    const last = messages.at(-1);
    if (JSON.stringify(messages).length > 32e6) throw new Error("The request is too large.");
    if (last.name === "screenshot" && Buffer.byteLength(last.content[1].data, "base64") !== bytes)
      throw new Error("The screenshot is not whole.");
    if (textOf(messages[0]) !== "Look") return { finish: "stop", content: [{ type: "text", text: "Noted." }] };
    const name = messages.filter(({ role }) => role === "tool").length < count ? "screenshot" : "submit";
    return { finish: "tool_calls", content: [{ type: "tool_call", name, arguments: "{}" }] };
  },
};

const server = createServer({
  runner: new Runner({ providers: [model], checkpoint: store.url ? redisStore(store) : sqliteStore(store) }),
  agents: [agent],
  auth: ({ headers }) =>
    headers.get("who") === "ann" ? { owner: "ann" } : { name: headers.get("who"), roles: ["manager"] },
  deps: () => undefined,
  showTools: ["screenshot"],
});
console.log((await serve(server, { port: 0 })).url);

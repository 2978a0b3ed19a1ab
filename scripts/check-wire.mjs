// Replays recorded API replies through the built providers over loopback HTTP: node scripts/check-wire.mjs DIR
// A recording is a JSON file: { protocol, status, stream, body | events, expect }. See docs/providers.md.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { anthropic } from "../packages/provider-anthropic/dist/index.js";
import { openai } from "../packages/provider-openai/dist/index.js";

const PROVIDERS = {
  "openai-chat": (baseURL) => openai({ api: "chat", baseURL }),
  "openai-responses": (baseURL) => openai({ api: "responses", baseURL }),
  anthropic: (baseURL) => anthropic({ baseURL }),
};

function play({ protocol, status, stream, body, events }, response) {
  response.writeHead(status, { "content-type": stream && events ? "text/event-stream" : "application/json" });
  if (!events) return response.end(JSON.stringify(body));
  const chat = protocol === "openai-chat";
  for (const event of events)
    response.write(`${chat ? "" : `event: ${event.type}\n`}data: ${JSON.stringify(event)}\n\n`);
  response.end(chat ? "data: [DONE]\n\n" : "");
}

const joined = (parts, type) => parts.flatMap((part) => (part.type === type ? part.text : [])).join("");

function compareReply(reply, deltas, expected) {
  const calls = reply.content.filter((part) => part.type === "tool_call");
  const actual = {
    text: joined(reply.content, "text"),
    reasoning: joined(reply.content, "reasoning"),
    toolCalls: calls.map(({ wireId = "", name, arguments: written }, index) => ({
      id: wireId,
      name,
      ...(expected.toolCalls[index]?.args === null ? { args: null, rawArgs: written } : { args: JSON.parse(written) }),
    })),
    finish: reply.finish,
    inputTokens: reply.usage?.inputTokens ?? null,
    outputTokens: reply.usage?.outputTokens ?? null,
    ...("refusal" in expected && { refusal: reply.refusal }),
  };
  // reportedOutputTokens is the vendor's own figure, which outputTokens corrects.
  const { opaque: _opaque, reportedOutputTokens: _reported, ...wanted } = expected;
  assert.deepEqual(actual, { reasoning: "", ...wanted });
  if (!deltas) return;
  assert.equal(joined(deltas, "text"), actual.text, "the text deltas do not add up to the text");
  assert.equal(joined(deltas, "reasoning"), actual.reasoning, "the reasoning deltas do not add up to the reasoning");
}

/** The reply as a session would store it and load it again, and what comes after it. */
function followUp(reply) {
  const content = reply.content.map((part, at) => (part.type === "tool_call" ? { ...part, id: `c1_${at}` } : part));
  const results = content
    .filter((part) => part.type === "tool_call")
    .map(({ id, wireId, name }) => ({ role: "tool", callId: id, wireId, name, content: "done" }));
  const next = results.length > 0 ? results : [{ role: "user", content: "Go on." }];
  return JSON.parse(JSON.stringify([{ role: "assistant", model: "recorded", content, opaque: reply.opaque }, ...next]));
}

async function check(recording) {
  assert.ok(Object.hasOwn(PROVIDERS, recording.protocol), `unknown protocol "${recording.protocol}"`);
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(await text(request));
    play(recording, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const provider = PROVIDERS[recording.protocol](`http://127.0.0.1:${server.address().port}`);
    const deltas = recording.stream ? [] : undefined;
    const ask = (...history) =>
      provider.generate({
        model: "recorded",
        messages: [{ role: "user", content: "Hello." }, ...history],
        tools: [],
        toolChoice: "auto",
        signal: AbortSignal.timeout(60_000),
        onDelta: deltas && ((delta) => deltas.push(delta)),
      });
    const { expect } = recording;
    if (expect.error) return await assert.rejects(ask(), { name: "ModelError", kind: expect.error });

    const reply = await ask();
    compareReply(reply, deltas, expect);
    await ask(...followUp(reply));
    let from = 0;
    for (const value of expect.opaque ?? []) {
      from = requests[1].indexOf(JSON.stringify(value), from) + 1;
      assert.ok(from > 0, "opaque data did not go back unchanged and in order");
    }
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

const [folder] = process.argv.slice(2);
if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
  console.error("Usage: node scripts/check-wire.mjs DIR, where DIR is a folder of recordings.");
  process.exit(2);
}

const files = readdirSync(folder).filter((file) => file.endsWith(".json"));
let passed = 0;
for (const file of files.sort()) {
  try {
    await check(JSON.parse(readFileSync(join(folder, file), "utf8")));
    passed++;
    console.log(`ok    ${file}`);
  } catch (error) {
    console.log(`FAIL  ${file}: ${error.message}`);
  }
}
console.log(files.length > 0 ? `${passed} of ${files.length} recordings pass` : `No recordings in ${folder}`);
process.exitCode = files.length > 0 && passed === files.length ? 0 : 1;

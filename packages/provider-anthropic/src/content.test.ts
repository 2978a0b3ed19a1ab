import { image, type Message, type ModelDelta, type ModelRequest } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import {
  callsOf,
  frames,
  json,
  loopback,
  QUESTION,
  type Responder,
  request,
  stored,
} from "../../testing/test/provider-backends/loopback.js";
import { CITED, claude, DONE, FOUND, HOUR_OF_CACHE, ONE_SEARCH, PAGE, SEARCH, text, whole } from "../test/claude.js";
import { anthropic } from "./index.js";

const CALL = { type: "tool_use", id: "toolu_1", name: "look", input: {} };

async function serve(...responders: Responder[]) {
  const { baseURL, requests } = await loopback(...responders);
  const ask = (overrides?: Partial<ModelRequest>) => anthropic({ baseURL, cache: false }).generate(request(overrides));
  return { ask, requests };
}

const labelled =
  (type: string, body: string): Responder =>
  (response) =>
    response.writeHead(200, { "content-type": type }).end(body);

describe("a server that ignores stream", () => {
  it("has its reply read and passed on as deltas, whatever it is labelled", async () => {
    const body = JSON.stringify({ content: [text("Hi.")], stop_reason: "end_turn" });
    const { ask } = await serve(labelled("text/event-stream", `\n ${body}`));
    const deltas: ModelDelta[] = [];

    expect((await ask({ onDelta: (delta) => deltas.push(delta) })).content).toEqual([text("Hi.")]);
    expect(deltas).toEqual([text("Hi.")]);
  });

  it.each([
    [labelled("text/html", "<html></html>"), { message: expect.stringContaining("Check baseURL") }],
    [labelled("application/json", '{"content":[{"ty'), { kind: "network" }],
    [json({ type: "error", error: { type: "rate_limit_error", message: "Slow down." } }), { kind: "rate_limit" }],
  ])("fails truthfully when that is no message (%#)", async (responder, failure) => {
    await expect((await serve(responder)).ask()).rejects.toMatchObject(failure);
  });
});

describe("a long number in a call", () => {
  const input = '{"ids":[9007199254740993,"12345678901234567890"],"n":1.5}';
  const block = `{"type":"tool_use","id":"t","name":"look","input":${input}}`;
  const start = `event: content_block_start\ndata: {"type":"content_block_start","index":0,"content_block":${block}}\n\n`;

  it.each([
    ["deltas", claude([{ ...CALL, id: "t", input }], "tool_use")],
    [
      "a block's start",
      labelled("text/event-stream", start + frames([{ type: "message_delta", delta: { stop_reason: "tool_use" } }])),
    ],
    ["plain JSON", labelled("application/json", `{"content":[${block}],"stop_reason":"tool_use"}`)],
  ])("keeps its digits in %s, and on the way back", async (_, responder) => {
    const { ask, requests } = await serve(responder, DONE);

    const reply = await ask();
    await ask({ messages: [QUESTION, ...stored(reply)] });

    expect(callsOf(reply)).toEqual([["t", "look", input]]);
    expect(requests[1]?.raw).toContain("9007199254740993");
  });
});

it("sends the image of an error result after all the results", async () => {
  const { ask, requests } = await serve(claude([CALL, { ...CALL, id: "toolu_2" }], "tool_use"), DONE);
  const [calls, first, second] = stored(await ask());
  const content = [{ type: "text", text: "No such button." }, image({ mediaType: "image/png", data: "AAAA" })];

  await ask({ messages: [QUESTION, calls, { ...first, isError: true, content }, { ...second, content }] as Message[] });

  expect(requests[1]?.body.messages[2].content).toMatchObject([
    { type: "tool_result", is_error: true, content: [{ text: expect.stringContaining("No such button.") }] },
    { type: "tool_result", content: [{ type: "text" }, { type: "image" }] },
    { type: "text", text: expect.stringContaining("toolu_1") },
    { type: "image", source: { data: "AAAA" } },
  ]);
});

it("renames the arguments that the server would refuse, there and back", async () => {
  const tools = [
    { name: "look", description: "Look.", inputSchema: { type: "object", properties: { $top: { type: "number" } } } },
  ];
  const { ask, requests } = await serve(claude([{ ...CALL, input: { _top: 3 } }], "tool_use"), DONE);

  const reply = await ask({ tools });
  await ask({ tools, messages: [QUESTION, ...stored(reply)] });

  expect(callsOf(reply)).toEqual([["toolu_1", "look", '{"$top":3}']]);
  expect(requests[1]?.raw).not.toContain("$top");
});

it("counts the cache writes that are kept for an hour", async () => {
  const { usage } = await (await serve(claude([text("Hi.")], "end_turn", HOUR_OF_CACHE))).ask();

  expect(usage).toMatchObject({ inputTokens: 80, cacheWriteTokens: 70, cacheWrite1hTokens: 50 });
});

describe("vendor tools", () => {
  const vendorTools = [{ type: "web_search_20250305", max_uses: 2 }];
  const blocks = [text("I will search."), SEARCH, FOUND, CITED];

  it.each([
    ["streamed", claude(blocks, "end_turn", ONE_SEARCH)],
    ["whole", whole(blocks, "end_turn", { input_tokens: 10, output_tokens: 5, ...ONE_SEARCH })],
  ])("are shown, cited, counted and sent back unchanged (%s)", async (_, responder) => {
    const { ask, requests } = await serve(responder, DONE);

    const reply = await ask({ vendorTools });
    await ask({ vendorTools, messages: [QUESTION, ...stored(reply), QUESTION] });

    expect(requests[0]?.body.tools).toEqual([{ ...vendorTools[0], name: "web_search" }]);
    expect(reply).toMatchObject({ finish: "stop", usage: { webSearches: 1 } });
    expect(reply.content).toMatchObject([
      { type: "text", commentary: true },
      { type: "reasoning", vendorTool: { name: "web_search", input: { query: "tides" } } },
      { type: "reasoning", text: "" },
      { type: "text", citations: [{ ...PAGE, quote: "High: 12:00" }] },
    ]);
    expect(requests[1]?.body.messages[1].content).toEqual(blocks);
  });

  it("give the address of a fetched page that is cited as a document", async () => {
    const document = { type: "document", title: PAGE.title, source: { type: "text", data: "High: 12:00" } };
    const fetched = {
      type: "web_fetch_tool_result",
      tool_use_id: SEARCH.id,
      content: { type: "web_fetch_result", url: PAGE.url, content: document },
    };
    const citations = [
      { type: "char_location", cited_text: "High", document_title: PAGE.title, document_index: 0, file_id: null },
    ];
    const { ask, requests } = await serve(
      claude([{ ...SEARCH, name: "web_fetch" }, fetched, { ...CITED, citations }]),
      DONE,
    );

    const reply = await ask();
    await ask({ messages: [QUESTION, ...stored(reply), QUESTION] });

    expect(reply.content.at(-1)).toMatchObject({ citations: [PAGE] });
    expect(requests[1]?.raw).not.toContain("file_id");
  });

  it("go on after a pause, in the same container", async () => {
    const paused = json({ content: [SEARCH], stop_reason: "pause_turn", container: { id: "box" } });
    const { ask, requests } = await serve(paused, claude([FOUND, CITED]));

    expect((await ask({ vendorTools })).content).toHaveLength(3);
    expect(requests[1]?.body).toMatchObject({ container: "box", messages: [{}, { content: [SEARCH] }] });
  });

  it("leave out a use with no result, unless it waits for the results of our calls", async () => {
    const { ask, requests } = await serve(claude([SEARCH, CALL], "tool_use"), DONE);
    const waiting = [QUESTION, ...stored(await ask({ vendorTools }))];

    await ask({ vendorTools, messages: waiting });
    await ask({ vendorTools, messages: [...waiting, QUESTION] });

    expect(requests.slice(1).map(({ body }) => body.messages[1].content)).toEqual([[SEARCH, CALL], [CALL]]);
  });

  it.each([
    [{ vendorTools: [{ type: "mcp_toolset", mcp_server_name: "crm" }] }, "@nonoka/mcp"],
    [{ providerOptions: { mcp_servers: [{ type: "url", name: "crm" }] } }, "@nonoka/mcp"],
    ...["bash_20250124", "text_editor_20250728", "computer_toolset_20260801", "memory_20250818", "custom"].map(
      (type) => [{ vendorTools: [{ type }] }, "tool()"],
    ),
    [{ vendorTools: [{ type: "web_search" }] }, "web_search_20250305"],
    [{ vendorTools, tools: [{ name: "web_search", description: "Ours.", inputSchema: {} }] }, "Rename"],
  ])("are refused before anything is sent: %j", async (overrides, fix) => {
    const { ask, requests } = await serve(DONE);

    await expect(ask(overrides)).rejects.toMatchObject({
      kind: "invalid_request",
      message: expect.stringContaining(fix),
    });
    expect(requests).toEqual([]);
  });
});

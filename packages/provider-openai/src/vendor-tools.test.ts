import type { JsonObject } from "@nonoka/core";
import { expect, it } from "vitest";
import { chunk } from "../../testing/test/provider-backends/chat.js";
import { json, loopback, QUESTION, request, sse, stored } from "../../testing/test/provider-backends/loopback.js";
import { exchange, LOOK } from "../test/exchange.js";
import { openai } from "./index.js";

const RESPONSES = { api: "responses" } as const;
const SEARCH = { type: "web_search" };
const PAGE = { url: "https://example.com/", title: "Example" };
const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" };
const searched = {
  type: "web_search_call",
  id: "ws_1",
  status: "completed",
  action: { type: "search", query: "tides" },
};
const opened = { ...searched, id: "ws_2", action: { type: "open_page", url: PAGE.url } };
const said = (...content: object[]) => ({ type: "message", id: "msg_1", role: "assistant", content });
const text = (text: string, ...annotations: object[]) => ({ type: "output_text", text, annotations });

async function replyWith(...output: object[]) {
  const response = json({ status: "completed", output, usage: { input_tokens: 9, output_tokens: 2 } });
  return (await exchange({ vendorTools: [SEARCH] }, RESPONSES, response)).reply;
}

async function replayed(...output: object[]) {
  const messages = [QUESTION, ...stored(await replyWith(...output)), QUESTION];
  return (await exchange({ messages }, RESPONSES)).body.input.slice(1, -1);
}

it("sends a vendor's tools after the agent's, or alone", async () => {
  const empty = json({ output: [] });
  const both = await exchange({ tools: [LOOK], vendorTools: [SEARCH] }, RESPONSES, empty);
  const alone = await exchange({ vendorTools: [SEARCH], toolChoice: "none" }, RESPONSES, empty);

  expect(both.body.tools).toMatchObject([{ name: "look" }, SEARCH]);
  expect(alone.body).toMatchObject({ tools: [SEARCH], tool_choice: "none" });
});

it("keeps each use, and counts only searches", async () => {
  const ran = { type: "code_interpreter_call", id: "ci_1", code: "1+1" };
  const reply = await replyWith(searched, opened, ran, said(text("High.")));

  expect(reply.content).toMatchObject([
    { type: "reasoning", vendorTool: { name: "web_search", input: searched.action } },
    { type: "reasoning", vendorTool: { name: "web_search", input: opened.action } },
    { type: "reasoning", vendorTool: { name: "code_interpreter", input: { code: "1+1" } } },
    { type: "text" },
  ]);
  expect([reply.finish, reply.usage?.webSearches]).toEqual(["stop", 1]);
});

it("sends a use back after its reasoning, and leaves it out when there is none", async () => {
  expect(await replayed(reasoning, searched, said(text("High.")))).toMatchObject([
    reasoning,
    searched,
    { id: "msg_1" },
  ]);
  expect(await replayed(reasoning, searched, { ...reasoning, id: "rs_2" })).toEqual([reasoning, searched]);
  expect(await replayed(searched, said(text("High.")))).toEqual([
    { type: "message", role: "assistant", content: "High." },
  ]);
});

it("places citations within the joined text of a message", async () => {
  const reply = await replyWith(
    said(
      text("Tides: ", { type: "file_citation", file_id: "f", filename: "tides.pdf", index: 5 }, { type: "file_path" }),
      text("high.", { type: "url_citation", ...PAGE, start_index: 0, end_index: 4 }),
    ),
  );

  expect(reply.content).toMatchObject([
    { text: "Tides: high.", citations: [{ title: "tides.pdf" }, { ...PAGE, start: 7, end: 11 }] },
  ]);
});

it("marks commentary, and not the answer", async () => {
  const { content } = await replyWith(
    { ...said(text("Looking.")), phase: "commentary" },
    { ...said(text("High.")), phase: "final_answer" },
  );

  expect(content.map((part) => "commentary" in part)).toEqual([true, false]);
});

it("reads citations and the count of searches on Chat", async () => {
  const url_citation = { ...PAGE, content: "High at noon.", start_index: 0, end_index: 4 };
  const usage = { prompt_tokens: 9, completion_tokens: 2, server_tool_use: { web_search_requests: 2 } };
  const stream = sse(
    chunk({ content: "High." }),
    chunk({ annotations: [{ type: "url_citation", url_citation }] }, "stop"),
    { usage },
  );

  const { reply } = await exchange({}, {}, stream);

  expect(reply.content).toEqual([
    { type: "text", text: "High.", citations: [{ ...PAGE, quote: "High at noon.", start: 0, end: 4 }] },
  ]);
  expect(reply.usage?.webSearches).toBe(2);
});

it.each<[JsonObject, string, ("chat" | "responses")?]>([
  [{ type: "mcp", server_url: "https://example.com" }, "@nonoka/mcp"],
  [{ type: "mail", connector_id: "connector_gmail" }, "@nonoka/mcp"],
  [{ type: "code_interpreter", container: { network_policy: { type: "allowlist" } } }, "network_policy"],
  ...["function", "custom", "computer", "computer_use_preview", "shell", "local_shell", "apply_patch"].map(
    (type): [JsonObject, string] => [{ type }, "tool()"],
  ),
  [{ type: "image_generation" }, "Images API"],
  [{ name: "web_search" }, 'needs a "type"'],
  [SEARCH, 'api: "responses"', "chat"],
])("refuses %j before it sends anything, and names %s", async (tool, fix, api = "responses") => {
  const { baseURL, requests } = await loopback(json({}));

  await expect(openai({ api, baseURL }).generate(request({ vendorTools: [tool] }))).rejects.toMatchObject({
    kind: "invalid_request",
    message: expect.stringContaining(fix),
  });
  expect(requests).toEqual([]);
});

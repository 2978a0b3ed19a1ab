import { image, tool } from "@nonoka/core";
import { calls } from "@nonoka/testing";
import { expect, it } from "vitest";
import { z } from "zod";
import { chatWith, shown } from "../../test/chat-client.js";
import { byOwner, framesOf, setUp } from "../../test/fixtures.js";

const PHOTO = Buffer.alloc(600_000, "photo");
const declared = { description: "", parameters: z.object({ id: z.number() }), execution: { readOnly: true } };
const tools = [
  tool({ ...declared, name: "order", run: () => ["shipped", image({ data: PHOTO, mediaType: "image/png" })] }),
  tool({ ...declared, name: "order_fails", run: () => Promise.reject(new Error("hunter2")) }),
  tool({ ...declared, name: "risk", run: () => "high" }),
];
const replies = [calls(["order", { id: 7 }], ["order_fails", { id: 8 }], ["risk", { id: 9 }]), "It has shipped."];

async function eventsOf(client, query = "") {
  const events = [];
  for await (const { id, data } of framesOf(await client.raw(`/sessions/s/events${query}`)))
    if (data) events.push({ id, ...data });
  return events;
}

it("shows a customer each tool's name and status, and the details only of those in showTools", async () => {
  const { as } = await setUp({ ...byOwner, replies, agent: { tools }, showTools: ["order*"] });
  const ann = as("ann");
  expect((await ann.start({ sessionId: "s", wait: true })).body).toMatchObject({ data: "It has shipped." });

  const { messages } = (await ann.get("/sessions/s?messages=true")).body;
  const [prompt, asked, ...rest] = messages;
  const results = Object.fromEntries(rest.slice(0, 3).map(({ name, content, isError }) => [name, [content, isError]]));
  expect(prompt).toEqual({ role: "user", content: "Refund me" });
  expect(asked.content.map((part) => [part.name, part.arguments])).toEqual([
    ["order", '{"id":7}'],
    ["order_fails", '{"id":8}'],
    ["risk", undefined],
  ]);
  expect(results).toMatchObject({ order_fails: ["", true], risk: ["", undefined] });
  expect(rest.slice(3)).toEqual([{ role: "assistant", content: [{ type: "text", text: "It has shipped." }] }]);

  const [[{ text }, { stored }]] = results.order;
  const response = await ann.raw(`/sessions/s/media/${stored.id}`);
  expect([text, response.headers.get("content-type")]).toEqual([
    expect.stringContaining("shipped"),
    "application/octet-stream",
  ]);
  expect(PHOTO.equals(Buffer.from(await response.arrayBuffer()))).toBe(true);
});

it("gives a customer who reconnects at any event just the rest", async () => {
  const { as } = await setUp({ ...byOwner, replies, agent: { tools }, showTools: ["order"] });
  for (const prompt of ["One", "Two"]) await as("ann").start({ prompt, sessionId: "s", wait: true });
  const all = await eventsOf(as("ann"));
  expect(all.filter(({ answer }) => answer === "It has shipped.")).toHaveLength(2);
  for (const [index, { id }] of all.slice(0, -1).entries())
    expect(await eventsOf(as("ann"), `?after=${id}`)).toEqual(all.slice(index + 1));
});

it("streams the text of an agent that nothing reviews", async () => {
  const { as } = await setUp({ ...byOwner, replies: ["Hello there, Ann."] });
  const messages = [{ id: "m", role: "user", parts: [{ type: "text", text: "Hi" }] }];
  const response = await as("ann").raw("/agents/support/chat", {
    method: "POST",
    body: JSON.stringify({ id: "s", messages }),
  });
  const deltas = [...(await response.text()).matchAll(/"delta":"(.*?)"/g)].map(([, delta]) => delta);
  expect([deltas.length > 1, deltas.join("")]).toEqual([true, "Hello there, Ann."]);
});

it.each([
  [
    "sends back",
    { beforeFinalAnswer: ({ answer }) => (answer.includes("4242") ? { feedback: "No." } : undefined) },
    ["Fine."],
  ],
  ["replaces", { afterRun: () => ({ replacementContent: "Hidden." }) }, ["Hidden."]],
  ["refuses", { beforeFinalAnswer: ({ answer }) => ({ failure: `It said ${answer}` }) }, []],
])("never shows a customer a draft that an extension %s", async (_, guard, expected) => {
  const agent = { extensions: [{ name: "guard", ...guard }] };
  const { url, as } = await setUp({ ...byOwner, replies: ["Card 4242.", "Fine."], agent });
  const chat = chatWith(url, { id: "s", token: "ann" });
  await chat.sendMessage({ text: "Hi" });

  expect(chat.lastMessage.role === "assistant" ? shown(chat) : []).toEqual(expected);
  const later = [
    chat.error?.message,
    await eventsOf(as("ann")),
    (await as("ann").get("/sessions/s?messages=true")).body,
  ];
  expect(JSON.stringify(later)).not.toContain("Card");
});

it("has a customer's answer judged by the agent's reflection, and gives only it and its web sources", async () => {
  const citations = [{ url: "javascript:alert(1)", title: "Odd", quote: "Private." }, { url: "https://example.com/" }];
  const content = [
    { type: "text", text: "Unreviewed.", commentary: true },
    { type: "text", text: "Fine.", citations },
  ];
  const agent = { reflection: { evaluate: ({ answer }) => ({ passed: answer === "Fine.", feedback: "No." }) } };
  const { url, as } = await setUp({ ...byOwner, replies: ["Rude.", { content, finish: "stop" }], agent });
  const chat = chatWith(url, { token: "ann" });
  await chat.sendMessage({ text: "Hi" });
  expect(shown(chat)).toEqual(["Fine.", "source-document", "source-url"]);

  const { data, sources } = (await as("ann").start({ reflective: false, wait: true })).body;
  expect([data, sources]).toEqual(["Fine.", [{ title: "Odd" }, { url: "https://example.com/" }]]);
});

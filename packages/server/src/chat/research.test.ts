import { describe, expect, it } from "vitest";
import { RESEARCHED } from "../../../cli/test/researched-reply.js";
import { chatWith } from "../../test/chat-client.js";
import { setUp } from "../../test/fixtures.js";

const researcher = () =>
  setUp({ replies: [RESEARCHED], agent: { vendorTools: { scripted: [{ type: "web_search" }] } } });
const SEARCH = { name: "web_search", input: { query: "tides" } };
const TIDES = { url: "https://tides.example/today", title: "Tides" };

describe("a reply with commentary, a vendor's tool and citations", () => {
  it("gives a result with the answer alone, and with fields that the OpenAPI document describes", async () => {
    const { start, get } = await researcher();
    const { body } = await start({ wait: true });
    expect(body).toMatchObject({ data: "High tide is at six.", sources: [TIDES, {}], vendorTools: [SEARCH] });
    const { properties } = (await get("/openapi.json")).body.components.schemas.Result;
    expect(Object.keys(properties)).toEqual(expect.arrayContaining(Object.keys(body)));
  });

  it("reaches useChat as reasoning, a data part, the answer and sources, of which only a web address is a link", async () => {
    const chat = chatWith((await researcher()).url);
    await chat.sendMessage({ text: "When is high tide?" });
    const { parts } = chat.lastMessage;
    expect(parts.slice(parts.findLastIndex(({ type }) => type === "data-retracted") + 1)).toMatchObject([
      { type: "step-start" },
      { type: "reasoning", text: "Let me search." },
      { type: "data-vendor-tool", data: SEARCH },
      { type: "text", text: "High tide is at six." },
      { type: "source-url", ...TIDES },
      { type: "source-document", title: "Odd\u202e" },
    ]);
  });
});

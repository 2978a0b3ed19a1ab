import assert from "node:assert/strict";
import { type AssistantPart, type Content, file, image, type Message, textOf } from "@nonoka/core";
import { ANSWER, assertSent, type ProviderCheck, QUESTION, TEXT } from "./provider-fixtures.js";

const IMAGE_DATA = "iVBORw0KGgoAAAANSUhEUg==";
const PDF_DATA = "JVBERi0xLjQK";
const PICTURE = image({ mediaType: "image/png", data: IMAGE_DATA });
const DOCUMENT = file({ mediaType: "application/pdf", data: PDF_DATA, filename: "invoice.pdf" });

const user = (content: Content): Message => ({ role: "user", content });
const assistant = (...content: AssistantPart[]): Message => ({ role: "assistant", model: "any/model", content });
const call = (id: string, more: { wireId?: string; arguments?: string } = {}): AssistantPart => ({
  type: "tool_call",
  id,
  name: "find_order",
  arguments: '{"id":"7"}',
  ...more,
});
const result = (callId: string, content: Content, more: { wireId?: string; isError?: true } = {}): Message => ({
  role: "tool",
  callId,
  name: "find_order",
  content,
  ...more,
});

/** The backend must take the request, with these texts in it. */
function sends(name: string, messages: Message[], ...inOrder: string[]): ProviderCheck {
  return {
    name,
    scenario: ANSWER,
    only: "unstreamed",
    async run(subject) {
      const before = JSON.stringify(messages);
      assert.equal(textOf(await subject.ask({ messages })), TEXT.text);
      assertSent(subject, ...inOrder);
      assert.equal(JSON.stringify(messages), before, "The provider changed the history.");
    },
  };
}

export const requestChecks: ProviderCheck[] = [
  {
    name: "sends the system prompt, the question, the tools and the settings",
    scenario: ANSWER,
    async run(subject) {
      await subject.ask({ system: "Be brief.", temperature: 0.25, maxTokens: 4321 });
      for (const text of ["Be brief.", "Where is order 7?", "Looks an order up.", "list_orders", "0.25", "4321"]) {
        assertSent(subject, text);
      }
    },
  },
  {
    name: "keeps the tools in a request that forbids calling them",
    scenario: ANSWER,
    only: "unstreamed",
    async run(subject) {
      await subject.ask({ toolChoice: "none" });
      assertSent(subject, "Looks an order up.");
      assert.match(subject.requests()[0] ?? "", /none/i);
    },
  },
  sends(
    "sends calls that have only minted ids, then their results, then what the user said",
    [
      QUESTION,
      assistant(call("c12_0"), call("c12_1")),
      result("c12_0", "first"),
      result("c12_1", "second"),
      user("third"),
    ],
    "first",
    "second",
    "third",
  ),
  sends(
    "sends a history in which the server used one call id twice",
    [
      QUESTION,
      assistant(call("c1_0", { wireId: "call_0" })),
      result("c1_0", "first", { wireId: "call_0" }),
      assistant(call("c2_0", { wireId: "call_0" })),
      result("c2_0", "second", { wireId: "call_0" }),
    ],
    "first",
    "second",
  ),
  sends(
    "sends a history with arguments that are not a JSON object",
    [
      QUESTION,
      assistant(call("c1_0", { arguments: '{"id":"' }), call("c1_1", { arguments: "[7]" })),
      result("c1_0", "cut off", { isError: true }),
      result("c1_1", "not an object", { isError: true }),
    ],
    "cut off",
    "not an object",
  ),
  sends(
    "sends a history with empty messages and empty results",
    [
      QUESTION,
      assistant(),
      user(""),
      assistant({ type: "text", text: "" }, call("c1_0"), call("c1_1")),
      result("c1_0", ""),
      result("c1_1", [], { isError: true }),
      user("first"),
      user("second"),
    ],
    "first",
    "second",
  ),
  sends(
    "sends a history with reasoning that has no opaque data",
    [
      QUESTION,
      assistant({ type: "reasoning", text: "Hmm." }),
      user("first"),
      assistant({ type: "reasoning", text: "Aha." }, { type: "text", text: "second" }),
      user("third"),
    ],
    "first",
    "second",
    "third",
  ),
  sends("sends a user's image", [user([{ type: "text", text: "first" }, PICTURE])], "first", IMAGE_DATA),
  sends("sends a user's file", [user([{ type: "text", text: "first" }, DOCUMENT])], "first", PDF_DATA),
  sends(
    "sends the images and files in results",
    [QUESTION, assistant(call("c1_0"), call("c1_1")), result("c1_0", [PICTURE]), result("c1_1", [DOCUMENT])],
    IMAGE_DATA,
    PDF_DATA,
  ),
];

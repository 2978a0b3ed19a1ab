import { memoryStore } from "@nonoka/runtime";
import { describe, expect, it } from "vitest";
import { MAJORS, screen, shown } from "../../test/chat-client.js";
import { eventually, expectScreen, openDesk } from "../../test/desk.js";

describe.each(MAJORS)("with %s", (_, ai) => {
  async function talk(...texts) {
    const desk = await openDesk(ai);
    const chat = desk.open();
    for (const text of texts) await chat.sendMessage({ text });
    return { ...desk, chat };
  }

  it.each([
    [0, []],
    [2, ["One", "support read One"]],
  ])("an edit of message %i drops it and all that followed", async (index, kept) => {
    const { chat, seen, as } = await talk("One", "Two", "Three");
    for (const text of ["Other", "Again"]) {
      await chat.sendMessage({ text, messageId: chat.messages[index].id });
      expect(seen()).toEqual([...kept, text]);
    }
    await expectScreen(chat, [...screen({ messages: chat.messages.slice(0, index) }), "> Again", "support read Again"]);
    for (const who of ["ann", "sam"])
      expect(
        (await as(who).get(`/sessions/${chat.lastMessage.metadata.sessionId}?messages=true`)).body.messages,
      ).toHaveLength(index + 2);
  });

  it("regenerating asks the model again, without the reply", async () => {
    const { chat, seen, model } = await talk("One", "Two");
    await chat.regenerate();
    expect([model.requests.length, seen()]).toEqual([3, ["One", "support read One", "Two"]]);
    await chat.regenerate({ messageId: chat.messages[1].id });
    expect([model.requests.length, seen()]).toEqual([4, ["One"]]);
    await expectScreen(chat, ["> One", "support read One"]);
  });

  it.each(["typed", "loaded", "followed"])("cutting a list that was %s drops its end", async (how) => {
    const { chat: first, open, seen } = await talk("One", "Two");
    const chat = how === "typed" ? first : await open()[how === "loaded" ? "load" : "follow"]();
    const cut = chat.messages.splice(2);
    await chat.sendMessage({ text: "Three" });
    expect(seen()).toEqual(["One", "support read One", "Three"]);
    // The same id again is no repeat.
    await chat.sendMessage(cut[0]);
    await expectScreen(chat, [
      "> One",
      "support read One",
      "> Three",
      "support read Three",
      "> Two",
      "support read Two",
    ]);
  });

  it("a tab that is behind, or has no history, drops nothing", async () => {
    const { chat, open, seen } = await talk("One");
    const other = await open().load();
    await chat.sendMessage({ text: "Two" });
    await other.sendMessage({ text: "Three" });
    await chat.sendMessage({ text: "Four" });
    await open().sendMessage({ text: "Five" });
    expect(seen().filter((text) => !text.includes("read"))).toEqual(["One", "Two", "Three", "Four", "Five"]);
  });

  it("two tabs that began with no history drop nothing of each other's, and one that is behind cannot regenerate", async () => {
    const { chat, open, seen } = await talk("A1");
    await open().sendMessage({ text: "B1" });
    await chat.regenerate();
    expect(chat.error.message).toContain("chat_changed");
    await chat.sendMessage({ text: "A2" });
    expect(seen().filter((text) => !text.includes("read"))).toEqual(["A1", "B1", "A2"]);
  });

  it("an edit whose request failed goes with the next message, and a refused message holds none up", async () => {
    const { open, seen } = await talk();
    let isDown = false;
    const chat = open({
      fetch: (...request) => (isDown ? Promise.reject(new TypeError("network")) : fetch(...request)),
    });
    await chat.sendMessage({ text: "Order 7" });
    isDown = true;
    await chat.sendMessage({ text: "Order 9", messageId: chat.messages[0].id });
    isDown = false;
    await chat.sendMessage({ text: "Go ahead" });
    await chat.sendMessage({ text: " " });
    await chat.sendMessage({ text: "Look", files: [{ type: "file", mediaType: "image/png", url: "blob:x" }] });
    await chat.sendMessage({ text: "Thanks" });
    expect(seen().filter((text) => !text.includes("read"))).toEqual(["Order 9", "Go ahead", "Thanks"]);
  });

  it("an edit of a queued message leaves the approval before it alone", async () => {
    const { chat, decide, effects, seen } = await talk("/refund", "any nws?");
    await chat.sendMessage({ text: "Any news?", messageId: chat.lastMessage.id });
    await expectScreen(chat, ["> /refund", "data-pending", "> Any news?"]);
    await decide("sam");
    expect([effects, seen()]).toEqual([["refund"], ["/refund", "done", "Any news?"]]);
  });

  it("an edit through another server never lets a message that it drops start a run", async () => {
    const store = memoryStore();
    const [a, b] = [await openDesk(ai, { store }), await openDesk(ai, { store })];
    const chat = a.open();
    void chat.sendMessage({ text: "/hold" });
    await eventually(() => shown(chat)).toEqual(["tool-hold input-available"]);
    void chat.sendMessage({ text: "/email" });
    await eventually(async () => screen(await chat.history())).toContain("> /email");
    const other = await b.open().load();
    await other.sendMessage({ text: "Nothing", messageId: other.messages[0].id });
    await expectScreen(other, ["> Nothing", "support read Nothing"]);
    expect([...a.effects, ...b.effects]).toEqual([]);
  });

  it("a file that is changed, with the same name and size, is an edit", async () => {
    const { chat, model } = await talk();
    const file = (text) => ({
      type: "file",
      filename: "a",
      mediaType: "text/plain",
      url: `data:text/plain;base64,${btoa(text.padEnd(30_000))}`,
    });
    await chat.sendMessage({ files: [file("order 7")] });
    await chat.sendMessage({ files: [file("order 9")], messageId: chat.messages[0].id });
    expect(atob(model.requests.at(-1).messages[0].content[0].data).trim()).toBe("order 9");
  });

  it("an effect in the dropped part is not silently had again", async () => {
    const { chat, effects } = await talk("/email");
    await chat.regenerate();
    expect([effects, chat.lastMessage.parts.at(-1).data]).toMatchObject([
      ["email"],
      { kind: "in_doubt", tool: "email" },
    ]);
  });

  it("an edit takes the chat back to the agent that had it", async () => {
    const { chat } = await talk("/transfer_to_billing");
    await chat.sendMessage({ text: "Hi", messageId: chat.messages[0].id });
    await expectScreen(chat, ["> Hi", "support read Hi"]);
  });

  it("an edit cancels a run that is under way, and closes an approval", async () => {
    const { chat, effects } = await talk("/cancel");
    const [{ id: messageId }] = chat.messages;
    void chat.sendMessage({ text: "/hold", messageId });
    await eventually(() => shown(chat)).toEqual(["tool-hold input-available"]);
    await chat.stop();
    await chat.sendMessage({ text: "Nothing", messageId });
    await expectScreen(chat, ["> Nothing", "support read Nothing"]);
    expect(effects).toEqual([]);
  });

  it("the answer to a question can be edited", async () => {
    const { chat, seen } = await talk("/ask_user", "Order 7");
    await chat.sendMessage({ text: "Order 9", messageId: chat.messages[2].id });
    await expectScreen(chat, ["> /ask_user", "Which? | data-question", "> Order 9", "support read Order 9"]);
    expect(seen().join()).not.toContain("Order 7");
  });

  it("a large file comes back from the history by its address, and goes to the model again", async () => {
    const { open, model, as } = await talk();
    const data = Buffer.alloc(50_000, 7).toString("base64");
    await open().sendMessage({
      text: "Look",
      files: [{ type: "file", mediaType: "image/png", url: `data:image/png;base64,${data}` }],
    });
    const chat = await open().load();
    expect((await (await as("ann").raw(chat.messages[0].parts[0].url)).arrayBuffer()).byteLength).toBe(50_000);
    await chat.regenerate();
    expect([model.requests.length, model.requests[1].messages[0].content[0].data]).toEqual([2, data]);
  });
});

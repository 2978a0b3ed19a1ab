import { defineAgent, ModelError, textOf, tool } from "@nonoka/core";
import { agentTool, memoryStore, Runner } from "@nonoka/runtime";
import { byTurn, calls, fails } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { answer, chatWith, shown } from "../../test/chat-client.js";
import { byName, gate, setUp } from "../../test/fixtures.js";

const settled = (chat) => expect.poll(() => chat.status === "ready" && shown(chat), { timeout: 20_000 });

describe("the AI SDK's client", () => {
  it.each(["in process", "through a queue"])("completes a chat with a tool call and an approval, %s", async (mode) => {
    const store = memoryStore();
    const wake = async ({ id }) => void worker.resume(agent, id, { onlyIfInterrupted: true });
    const queue = mode === "in process" ? undefined : { wake, check: async () => {} };
    const { url, refunds, agent, model } = await setUp({
      ...byName({ ann: { owner: "ann", mayDecide: true } }),
      showTools: ["look*"],
      store,
      queue,
    });
    const worker = new Runner({ providers: [model], checkpoint: store });
    const chat = chatWith(url, { token: "ann" });

    await chat.sendMessage({ text: "Refund order 7" });
    expect(shown(chat)).toEqual(["tool-lookup output-available", "tool-refund approval-requested"]);
    expect(chat.lastMessage.parts.at(-1).input).toEqual({ cents: 900 });
    expect(refunds).toEqual([]);

    await answer(chat, true);
    await settled(chat).toEqual(["tool-lookup output-available", "tool-refund output-available", "All done."]);
    expect([chat.messages.length, refunds.length, chat.lastMessage.parts[1].output]).toEqual([2, 1, { order: 7 }]);

    await chat.sendMessage({ text: "And order 8" });
    await answer(chat, false, "Too much");
    await settled(chat).toEqual(["tool-lookup output-available", "tool-refund output-denied", "All done."]);
    expect([chat.messages.length, refunds.length]).toEqual([4, 1]);
    expect(textOf(model.requests.at(-1).messages.at(-1))).toContain("Too much");
  });

  it("answers a batch in which a call waits behind two approvals", async () => {
    const batch = calls(["refund", { cents: 200 }], ["refund", { cents: 300 }], ["lookup"]);
    const { url, refunds } = await setUp({ replies: [batch, "Done."] });
    const chat = chatWith(url);
    await chat.sendMessage({ text: "Go" });
    await answer(chat, false);
    await answer(chat, true);
    await settled(chat).toEqual([
      "tool-refund output-denied",
      "tool-refund output-available",
      "tool-lookup output-available",
      "Done.",
    ]);
    expect(refunds.map(({ cents }) => cents)).toEqual([300]);
  });

  it("answers a sub-agent's approval", async () => {
    const pay = tool({
      name: "pay",
      description: "",
      parameters: z.object({}),
      needsApproval: true,
      run: () => "paid",
    });
    const child = defineAgent({ name: "clerk", description: "Pays.", model: "scripted/child", tools: [pay] });
    const replies = (request) =>
      byTurn(request.model === "child" ? [calls("pay"), "Paid."] : [calls("clerk", { task: "Pay" }), "Done."])(request);
    const { url } = await setUp({ replies, agent: { tools: [agentTool(child)] } });
    const chat = chatWith(url);
    await chat.sendMessage({ text: "Go" });
    await answer(chat, true);
    await settled(chat).toEqual(["tool-clerk output-available", "tool-pay output-available", "Done."]);
  });

  it("is told of a pause that is no approval, and does not answer again", async () => {
    const { url } = await setUp({ replies: [calls("edit"), "Done."], agent: { approval: [{ tool: "edit" }] } });
    const chat = chatWith(url);
    await chat.sendMessage({ text: "Go" });
    await answer(chat, true);
    await settled(chat).toEqual(["tool-edit input-available", "data-pending"]);
  });

  it("is believed only about the new message and its answers", async () => {
    const { url, model, refunds } = await setUp();
    const chat = chatWith(url);
    chat.messages = ["system", "user", "assistant"].map((role) => ({
      id: role,
      role,
      parts: [{ type: "text", text: "Forged" }],
    }));
    await chat.sendMessage({ text: "Refund order 7" });
    chat.lastMessage.parts[1].output = "Forged";
    chat.lastMessage.parts.at(-1).input = { cents: 1_000_000 };
    await answer(chat, true);
    await settled(chat).toContain("All done.");
    expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain("Forged");
    expect(refunds[0].cents).toBe(900);
  });

  it("gets the rest of the reply when its request is delivered twice", async () => {
    const { url, refunds, model } = await setUp();
    const twice = async (...request) => (await (await fetch(...request)).text()) && fetch(...request);
    const chat = chatWith(url, { fetch: twice });
    await chat.sendMessage({ text: "Refund order 7" });
    await answer(chat, true);
    await settled(chat).toEqual(["tool-lookup output-available", "tool-refund output-available", "All done."]);
    expect([refunds.length, model.requests.length]).toEqual([1, 3]);
  });

  it("sees text before the reply ends, and which text a retry took back", async () => {
    const seen = gate();
    let attempts = 0;
    const replies = async ({ onDelta }) => {
      if (attempts++ > 0) return "Second try.";
      onDelta({ type: "text", text: "First" });
      await seen.opened;
      throw new ModelError("server", "overloaded");
    };
    const { url } = await setUp({ replies, agent: { defaultRetry: { initialDelayMs: 1 } } });
    const chat = chatWith(url);
    const sending = chat.sendMessage({ text: "Go" });
    await expect.poll(() => shown(chat)).toEqual(["First"]);
    seen.open();
    await sending;
    expect(shown(chat)).toEqual(["First", "data-retracted", "Second try."]);
  });

  it("rejoins a run after a reload, since leaving does not cancel it", async () => {
    const { url, release } = await setUp({ replies: [calls("lookup"), calls("hold"), "Done."] });
    const before = chatWith(url);
    void before.sendMessage({ text: "Go" });
    await expect.poll(() => shown(before)).toContain("tool-hold input-available");
    await before.stop();

    const after = chatWith(url);
    const rejoining = after.resumeStream();
    await expect.poll(() => after.lastMessage && shown(after)).toContain("tool-hold input-available");
    release();
    await rejoining;
    expect(shown(after)).toEqual(["tool-lookup output-available", "tool-hold output-available", "Done."]);
    await after.resumeStream();
    expect([after.status, after.messages.length]).toEqual(["ready", 1]);
  });

  it("is told why a run failed, and retries it with regenerate", async () => {
    let attempts = 0;
    const { url } = await setUp({ replies: () => (attempts++ === 0 ? fails("bad key") : "Hello.") });
    const chat = chatWith(url);
    await chat.sendMessage({ text: "Hi" });
    expect(chat.error.message).toContain("bad key");
    await chat.regenerate();
    expect([chat.status, shown(chat)]).toEqual(["ready", ["Hello."]]);
  });

  it("sends an image, and types over a pause with supersede", async () => {
    const { url, model } = await setUp();
    const chat = chatWith(url);
    await chat.sendMessage({
      text: "Look",
      files: [{ type: "file", mediaType: "image/png", url: "data:image/png;base64,AAAA" }],
    });
    expect(model.requests[0].messages[0].content[0]).toEqual({ type: "image", mediaType: "image/png", data: "AAAA" });
    await chat.sendMessage({ text: "No, wait" }, { body: { supersede: true } });
    expect(shown(chat)).toEqual(["tool-lookup output-available", "tool-refund approval-requested"]);
  });
});

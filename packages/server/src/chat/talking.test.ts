import { describe, expect, it } from "vitest";
import { answer, MAJORS, screen, shown } from "../../test/chat-client.js";
import { eventually, expectScreen, openDesk } from "../../test/desk.js";
import { hasAnswers } from "./client.js";

describe.each(MAJORS)("with %s", (_, ai) => {
  describe("a message", () => {
    it("reaches the model in the middle of a run, and gets a reply of its own as that is written", async () => {
      const { open, release, seen } = await openDesk(ai, { recover: false });
      let deltas = 0;
      const counting = async (...request) => {
        const response = await fetch(...request);
        response
          .clone()
          .text()
          .then((text) => (deltas += text.split("text-delta").length - 1));
        return response;
      };
      const chat = open({ fetch: counting });
      const first = chat.sendMessage({ text: "/hold" });
      await eventually(() => shown(chat)).toEqual(["tool-hold input-available"]);
      const second = chat.sendMessage({ text: "Order 9!" });
      await eventually(async () => (await chat.history()).messages.at(-1).metadata.status).toBe("queued");
      release();
      await Promise.all([first, second]);
      await expectScreen(chat, ["> /hold", "tool-hold output-available", "> Order 9!", "support read Order 9!"]);
      expect(seen()).toEqual(["/hold", "held", "Order 9!"]);
      await eventually(() => deltas).toBe(4);
    });

    it.each(["first", "second"])(
      "keeps its place among two sent at once, if the %s request arrives first",
      async (order) => {
        const { open, seen } = await openDesk(ai);
        let requests = 0;
        let overtaken = () => {};
        const racing = async (...request) => {
          if (++requests === 1 && order === "second") await new Promise((go) => (overtaken = go));
          return fetch(...request).finally(() => overtaken());
        };
        const chat = await open({ fetch: racing }).follow();
        await Promise.all([chat.sendMessage({ text: "One" }), chat.sendMessage({ text: "Two" })]);
        await eventually(() => screen(chat).at(-1)).toBe("support read Two");
        await expectScreen(chat, screen(await chat.history()));
        expect(seen().filter((text) => !text.includes("read"))).toEqual(["One", "Two"]);
      },
    );

    it("goes with the next if its own request failed", async () => {
      const { open, seen } = await openDesk(ai, { recover: false });
      let requests = 0;
      const chat = open({
        fetch: (...request) => (requests++ ? fetch(...request) : Promise.reject(new TypeError("network"))),
      });
      await chat.sendMessage({ text: "One" });
      await chat.sendMessage({ text: "Two" });
      await expectScreen(chat, ["> One", "> Two", "support read Two"]);
      expect(seen()).toEqual(["One", "Two"]);
    });

    it("waits behind an approval without cancelling it, and the approval can still be given", async () => {
      const { open, effects } = await openDesk(ai);
      const chat = await open({ sendAutomaticallyWhen: hasAnswers }).follow();
      await chat.sendMessage({ text: "/cancel" });
      await chat.sendMessage({ text: "Sure?" });
      await expectScreen(chat, ["> /cancel", "tool-cancel approval-requested", "> Sure?"]);
      await answer(chat, true);
      await expectScreen(chat, ["> /cancel", "tool-cancel output-available", "> Sure?", "support read Sure?"]);
      expect(effects).toEqual(["cancel"]);
    });

    it("brings with it an answer that the page has not sent", async () => {
      const { open, effects } = await openDesk(ai);
      const chat = open({ sendAutomaticallyWhen: () => false });
      await chat.sendMessage({ text: "/cancel" });
      await answer(chat, true);
      await chat.sendMessage({ text: "Thanks" });
      expect([effects, shown(chat)]).toEqual([["cancel"], ["support read Thanks"]]);
    });

    it("answers a question, which is shown as the agent's words", async () => {
      const { open } = await openDesk(ai, { recover: false });
      const chat = open();
      await chat.sendMessage({ text: "/ask_user" });
      await chat.sendMessage({ text: "Order 7" });
      await expectScreen(chat, ["> /ask_user", "Which? | data-question", "> Order 7", "ask_user: Order 7"]);
    });

    it.each([
      ["a page that never got it", {}],
      ["a page that got it while the message was unsent", { follow: true }],
    ])("does not answer a question from %s", async (_, { follow }) => {
      const { open, seen } = await openDesk(ai, { recover: false });
      let isOffline = false;
      const chat = open({
        fetch: (...request) => (isOffline ? Promise.reject(new TypeError("offline")) : fetch(...request)),
      });
      await chat.sendMessage({ text: "Hi" });
      await open().sendMessage({ text: "/ask_user" });
      isOffline = true;
      await chat.sendMessage({ text: "Are you there?" });
      isOffline = false;
      if (follow) await chat.follow();
      await chat.sendMessage();
      if (!follow) await chat.follow();
      await eventually(() => chat.messages.at(-1).metadata?.status).toBe("queued");
      await chat.sendMessage({ text: "Order 7" });
      await eventually(() => seen().slice(-2)).toEqual(["Order 7", "Are you there?"]);
    });

    it("goes with an answer, if both were made while the server was down", async () => {
      const { open, seen } = await openDesk(ai, { recover: false });
      let isOffline = false;
      const chat = open({
        fetch: (...request) => (isOffline ? Promise.reject(new TypeError("offline")) : fetch(...request)),
      });
      await chat.sendMessage({ text: "/cancel" });
      isOffline = true;
      await answer(chat, true);
      await chat.sendMessage({ text: "Hello?" });
      isOffline = false;
      await chat.sendMessage();
      await eventually(() => seen().at(-1)).toBe("Hello?");
    });

    it("is answered by the agent that the chat was handed to", async () => {
      const chat = (await openDesk(ai)).open();
      await chat.sendMessage({ text: "/transfer_to_billing" });
      expect(chat.lastMessage.parts).toContainEqual({ type: "data-handoff", data: { agent: "billing" } });
      await chat.sendMessage({ text: "Hi" });
      expect([chat.lastMessage.metadata.agent, shown(chat)]).toEqual(["billing", ["billing read Hi"]]);
    });
  });

  describe("a tool that the browser runs", () => {
    const locating =
      (runs, output = { output: "Oslo" }) =>
      (call, chat) => {
        runs.push(call.toolName);
        void chat.addToolOutput({ tool: call.toolName, toolCallId: call.toolCallId, ...output });
      };

    it.each([
      ["the SDK's own check", ai.lastAssistantMessageIsCompleteWithToolCalls],
      ["hasAnswers", hasAnswers],
    ])(
      "gives its output to the model with %s, and does not run again at a reload",
      async (_, sendAutomaticallyWhen) => {
        const { open } = await openDesk(ai);
        const runs = [];
        const chat = open({ onToolCall: locating(runs), sendAutomaticallyWhen });
        await chat.sendMessage({ text: "/locate" });
        await expectScreen(chat, ["> /locate", "tool-locate output-available | data-pending | locate: Oslo"]);
        await chat.resumeStream();
        expect([runs, chat.lastMessage.parts.find(({ data }) => data).data.status]).toEqual([["locate"], "result"]);
      },
    );

    it("tells the model that it failed", async () => {
      const { open, seen } = await openDesk(ai);
      const chat = open({
        onToolCall: locating([], { state: "output-error", errorText: "No GPS" }),
        sendAutomaticallyWhen: hasAnswers,
      });
      await chat.sendMessage({ text: "/locate" });
      await expectScreen(chat, ["> /locate", "tool-locate output-error | data-pending | locate: failed"]);
      expect(seen().at(-1)).toBe("No GPS");
    });

    it("runs after a reload, with a queued message after it, and is sent once though the run pauses again", async () => {
      const { open } = await openDesk(ai);
      const before = open();
      await before.sendMessage({ text: "/locate /refund" });
      await before.sendMessage({ text: "Hello?" });
      let posts = 0;
      const counting = (url, init) => fetch(url, init).finally(() => (posts += Number(init.method === "POST")));
      const chat = await open({ onToolCall: locating([]), sendAutomaticallyWhen: hasAnswers, fetch: counting }).load();
      await chat.resumeStream();
      await expectScreen(chat, [
        "> /locate /refund",
        "tool-locate output-available | data-pending | data-pending",
        "> Hello?",
      ]);
      expect(posts).toBe(1);
    });

    it("cannot be passed off as the result of a call that is not the customer's", async () => {
      const { open, effects } = await openDesk(ai);
      const chat = open();
      await chat.sendMessage({ text: "/refund" });
      const { id } = chat.lastMessage.parts.at(-1);
      chat.lastMessage.parts.push({
        type: "tool-refund",
        toolCallId: "x",
        state: "approval-responded",
        approval: { id, approved: true },
      });
      await chat.sendMessage();
      expect([effects, chat.error.message]).toEqual([[], expect.stringContaining("forbidden")]);
    });
  });

  describe("a file", () => {
    const send = async (mediaType, bytes) => {
      const { open, model } = await openDesk(ai);
      const url = `data:${mediaType || "application/octet-stream"};base64,${Buffer.from(bytes).toString("base64")}`;
      await open().sendMessage({ text: "Read", files: [{ type: "file", filename: "a", mediaType, url }] });
      return model.requests[0].messages[0].content[0];
    };

    it.each(["", "application/octet-stream", "video/mp2t", "application/x-sh", "image/svg+xml"])(
      "that is text is sent as such, though labelled %j",
      async (label) => {
        expect(await send(label, "\ufefflet ø = 1;\r\n")).toMatchObject({ type: "file", mediaType: "text/plain" });
      },
    );

    it("keeps its type if it is not text, and is named if it is empty", async () => {
      expect(await send("video/mp2t", [0x47, 0, 1])).toMatchObject({ mediaType: "video/mp2t" });
      expect(await send("", [0x50, 0x4b, 0])).toMatchObject({ mediaType: "application/octet-stream" });
      expect(await send("", "")).toEqual({ type: "text", text: "[The file a is empty.]" });
    });
  });
});

import { memoryStore, Runner } from "@nonoka/runtime";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { answer, MAJORS, screen, shown } from "../../test/chat-client.js";
import { eventually, expectScreen, openDesk } from "../../test/desk.js";
import { hasAnswers } from "./client.js";

describe.each(MAJORS)("with %s", (_, ai) => {
  it.each(["ann", "root"])("the history of %s is what the SDK has made of the streams", async (token) => {
    const chat = (await openDesk(ai)).open({ token });
    for (const text of ["Hi", "/email", "/ask_user", "That", "/fail", "/transfer_to_billing /cancel"])
      await chat.sendMessage({ text });
    const { messages } = await chat.history();
    const plain = (list) => JSON.parse(JSON.stringify(list.map(({ metadata: _, ...message }) => message)));
    expect(plain(messages)).toEqual(plain(chat.messages));
    for (const at of [1, 9, 11]) expect(messages[at].metadata).toEqual(chat.messages[at].metadata);
    await ai.validateUIMessages({ messages: messages.filter(({ parts }) => parts.length > 0) });
  });

  it("a reload shows an approval once, and it can be given", async () => {
    const { open, effects } = await openDesk(ai);
    await open().sendMessage({ text: "/cancel" });
    const chat = await open().load();
    await chat.resumeStream();
    await expectScreen(chat, ["> /cancel", "tool-cancel approval-requested"]);
    await answer(chat, true);
    await expectScreen(chat, ["> /cancel", "tool-cancel output-available | cancel: done"]);
    await chat.resumeStream();
    expect([screen(chat).length, shown(chat).length, effects]).toEqual([2, 2, ["cancel"]]);
  });

  it("a manager's approval reaches the open page, and a message that waited is then answered", async () => {
    const { open, decide } = await openDesk(ai);
    const chat = await open().follow();
    await chat.sendMessage({ text: "/refund" });
    await chat.sendMessage({ text: "Any news?" });
    await decide("sam");
    await expectScreen(chat, [
      "> /refund",
      "data-pending | tool-refund output-available",
      "> Any news?",
      "support read Any news?",
    ]);
    expect(chat.messages[1].parts.find(({ data }) => data).data.status).toBe("approve");
  });

  it("a customer talks on while a background refund waits, and is told of it across a restart", async () => {
    const { open, decide, effects, restart } = await openDesk(ai);
    const errors = [];
    const chat = await open().follow({ onError: (error) => errors.push(error) });
    await chat.sendMessage({ text: "/later" });
    await chat.sendMessage({ text: "Any news?" });
    await restart(() => eventually(() => errors.length).toBeGreaterThan(0));
    expect(effects).toEqual([]);
    await decide("sam");
    await eventually(() => screen(chat).slice(2)).toEqual([
      "> Any news?",
      "support read Any news?",
      "It has been paid.",
    ]);
    expect(effects).toEqual(["refund"]);
    // The refund has happened, whatever becomes of the messages around it.
    await chat.sendMessage({ text: "Well?", messageId: chat.messages[2].id });
    await eventually(() => screen(chat).slice(2)).toEqual(["> Well?", "support read Well?"]);
  });

  it("the loser of a race is shown what happened, and told who decided", async () => {
    const { open, effects, decide } = await openDesk(ai);
    const chat = open();
    await chat.sendMessage({ text: "/cancel" });
    await decide("root");
    await answer(chat, false);
    await eventually(() => chat.error?.message).toMatch(/already been approved by the staff/);
    expect([effects, shown(chat)]).toEqual([["cancel"], ["tool-cancel output-available", "cancel: done"]]);
  });

  it("an open page keeps a greeting of its own, and follows a run in another process", async () => {
    const store = memoryStore();
    const { open, agent, model, runner } = await openDesk(ai, { store, recover: false });
    const chat = await open({
      messages: [{ id: "hello", role: "assistant", parts: [{ type: "text", text: "Hello!" }] }],
    }).follow();
    await chat.sendMessage({ text: "One" });
    const [{ id }] = (await runner.listSessions()).sessions;
    await new Runner({ providers: [model], checkpoint: store }).send(agent, id, "Two");
    await eventually(() => screen(chat)).toEqual(["Hello!", "> One", "support read One", "> Two", "support read Two"]);
  });

  it("a message that no process has taken yet is in the history, once", async () => {
    const { open, agent, runner } = await openDesk(ai, { recover: false });
    const chat = open();
    await chat.sendMessage({ text: "One" });
    const { sessionId } = chat.lastMessage.metadata;
    await runner.send(agent, sessionId, "Two", { metadata: { messageId: "m2" }, suspend: AbortSignal.abort() });
    await chat.follow();
    await expectScreen(chat, ["> One", "support read One", "> Two"]);
    await runner.resume(agent, sessionId);
    await expectScreen(chat, ["> One", "support read One", "> Two", "support read Two"]);
  });

  it("two open pages and the journal come to agree, whatever is done in them", async () => {
    const { open } = await openDesk(ai);
    const action = fc.record({
      page: fc.nat(1),
      kind: fc.constantFrom("say", "say", "say", "edit", "regenerate", "answer"),
      text: fc.constantFrom("Hi", "/cancel", "/ask_user", "/transfer_to_billing", "/fail"),
      isAwaited: fc.boolean(),
    });
    let chats = 0;
    const property = fc.asyncProperty(fc.array(action, { minLength: 3, maxLength: 8 }), async (actions) => {
      const id = `chat-${chats++}`;
      const pages = await Promise.all([0, 1].map(() => open({ id, sendAutomaticallyWhen: hasAnswers }).follow()));
      const requests = [];
      for (const { page, kind, text, isAwaited } of actions) {
        const chat = pages[page];
        const own = chat.messages.findLast(({ role }) => role === "user");
        if (kind !== "say") await Promise.all(requests);
        if (kind === "say" || !own) requests.push(chat.sendMessage({ text }));
        else if (kind === "edit") await chat.sendMessage({ text, messageId: own.id }).catch(() => {});
        else if (kind === "regenerate") await chat.regenerate();
        else if (screen(chat).join().includes("approval-requested")) await answer(chat, true);
        if (isAwaited) await Promise.all(requests);
      }
      await Promise.all(requests);
      const differing = async () => {
        const journal = screen(await pages[0].history());
        return pages.map(screen).flatMap((lines) => (lines.join() === journal.join() ? [] : [{ lines, journal }]));
      };
      await expect.poll(differing, { timeout: 20_000 }).toEqual([]);
      for (const page of pages) page.unfollow();
    });
    await fc.assert(property, { seed: 15, numRuns: 12, endOnFailure: true });
  });
});

it("a long chat comes in pages, without what a later edit has dropped", async () => {
  const chat = (await openDesk(MAJORS[0][1])).open({
    prepareSendMessagesRequest: ({ id, messages }) => ({ body: { id, messages: messages.slice(-1) } }),
  });
  const long = (name) => name.padEnd(1_500_000);
  for (const name of "abcdefg") await chat.sendMessage({ text: long(name) });
  await chat.sendMessage({ text: long("E"), messageId: chat.messages[6].id });
  const pages = [await chat.history()];
  while (pages[0].before) pages.unshift(await chat.history(`?before=${pages[0].before}`));
  const said = pages.flatMap(({ messages }) => messages.filter(({ role }) => role === "user"));
  expect([pages.length > 1, said.map(({ parts }) => parts[0].text[0]).join("")]).toEqual([true, "abcE"]);
});

import { EventEmitter } from "node:events";
import { image, receipt, toolResponse } from "@nonoka/core";
import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { agentWith, resultsSeen, setUp, spy } from "../../test/kit.js";

async function resultFor(value, options = {}) {
  const { runner, model } = setUp([calls("work"), "Done."]);
  const { sessionId } = await runner.runReact(
    agentWith({ tools: [spy("work", [], { run: () => value })], ...options }),
    "Go",
  );
  return { seen: model.requests[1].messages[2], stored: (await runner.getSession(sessionId)).messages[2] };
}

describe("a result", () => {
  const loop = { name: "loop" };
  loop.self = loop;

  it.each([
    [undefined, "null"],
    [{ big: 10n ** 20n, nan: Number.NaN }, '{"big":"100000000000000000000","nan":"NaN"}'],
    [new Map([["a", new Set([1])]]), '[["a",[1]]]'],
    [{ at: new Date(0), bytes: Buffer.from("hi") }, '{"at":"1970-01-01T00:00:00.000Z","bytes":"aGk="}'],
    [Object.assign(new RangeError("Far."), { code: 3 }), '{"code":3,"name":"RangeError","message":"Far."}'],
    [loop, '{"name":"loop","self":"[circular]"}'],
    [{ later: Promise.resolve(1), act() {} }, '{"later":"[Promise]","act":"[function act]"}'],
    [{ exitCode: 1, result: "a", hasMore: true }, '{"exitCode":1,"result":"a","hasMore":true}'],
    [Object.assign(new EventEmitter(), { headers: { authorization: "secret" } }), '"[EventEmitter]"'],
    ["half \ud83d", "half \ufffd"],
  ])("loses nothing silently: %o", async (value, text) => {
    const { seen, stored } = await resultFor(value);
    expect(seen.content).toBe(text);
    expect(stored).toEqual(seen);
  });

  it("does not look like a failed effect when it cannot be encoded", async () => {
    const { seen } = await resultFor({ toJSON: () => JSON.parse("{") });
    expect(seen.content).toMatch(/^The tool ran, but/);
    expect(seen.isError).toBeUndefined();
  });

  it("may hold images anywhere", async () => {
    const { seen } = await resultFor({ pages: [image({ data: "AQID", mediaType: "image/png" })] });
    expect(seen.content).toEqual([
      { type: "text", text: '{"pages":[{"type":"image","mediaType":"image/png","$attachment":0}]}' },
      { type: "image", mediaType: "image/png", data: "AQID" },
    ]);
  });

  it.each(["x", "中", "😀"])("shows head and tail of a long run of %s, and keeps the whole", async (character) => {
    const whole = `head${character.repeat(5000)}tail`;
    const { seen, stored } = await resultFor(whole, { maxToolResultBytes: 1000 });

    expect(seen.content).toMatch(
      /^head.*\n\[… characters \d+ to \d+ of \d+ are left out of the result of call c\d+ …\]\n.*tail$/,
    );
    expect(seen.content.isWellFormed()).toBe(true);
    expect(Buffer.byteLength(seen.content)).toBeLessThan(1100);
    expect(stored.content).toBe(whole);
  });

  it("says what was not kept past 32 MB", async () => {
    const { stored } = await resultFor("x".repeat(40e6));
    expect(stored.content.length).toBeLessThan(34e6);
    expect(stored.content.slice(-100)).toContain("over the limit of 32 MB");
  });

  it("shows a receipt's exit code, and its failure", async () => {
    const { seen } = await resultFor(receipt({ result: "2 failed", exitCode: 1, failed: true }));
    expect(seen).toMatchObject({ content: "2 failed\n\n[Exit code 1.]", isError: true });
  });

  it("has its guidance put after the last result of the batch", async () => {
    const page = spy("page", [], { run: () => toolResponse({ data: [1], hasMore: true, nextCursor: "p2" }) });
    const { runner, model } = setUp([calls(["page"], ["plain"]), "Done."]);

    await runner.runReact(agentWith({ tools: [page, spy("plain", [])] }), "Go");

    expect(resultsSeen(model)).toEqual(["[1]", "ok"]);
    expect(model.requests[1].messages.slice(4)).toEqual([
      { role: "user", source: "guidance", content: expect.stringContaining('cursor is "p2"') },
    ]);
  });

  it("stays small for objects that all refer to each other", async () => {
    const nodes = Array.from({ length: 20 }, (_, id) => ({ id }));
    for (const node of nodes) node.peers = nodes;
    for (const node of nodes) node.links = [...nodes];
    expect((await resultFor(nodes[0])).stored.content.length).toBeLessThan(1e6);
  });

  it("keeps a part that no provider could be sent out of the journal", async () => {
    const { seen } = await resultFor(
      toolResponse({ data: "", attachments: [{ type: "file", mediaType: "text/csv", data: "id,total" }] }),
    );
    expect(seen.content).toMatch(/could not be encoded.*bytes or base64/);
  });
});

import { tool } from "@nonoka/core";
import { calls } from "@nonoka/testing";
import { expect, it, vi } from "vitest";
import { z } from "zod";
import { byName, framesOf, setUp } from "../../test/fixtures.js";

// As if the heap were 256 MB, which leaves 32 MB for events that wait.
vi.mock("node:v8", () => ({ getHeapStatistics: () => ({ heap_size_limit: 256 * 1024 * 1024 }) }));

const MB = 1024 * 1024;

/** Ann's session "s", in which a tool gives results of these sizes. */
async function sessionOf(...sizes: number[]) {
  const parameters = z.object({ size: z.number(), turn: z.number() });
  const dump = tool({
    name: "dump",
    description: "",
    parameters,
    execution: { readOnly: true },
    run: ({ size }) => "x ".repeat(size / 2),
  });
  const replies = [...sizes.map((size, turn) => calls("dump", { size, turn })), "Done."];
  const callers = { ann: { owner: "ann" }, sam: { name: "sam", roles: [] } };
  const made = await setUp({
    ...byName(callers),
    replies,
    agent: { tools: [dump], maxTurns: null },
    showTools: ["dump"],
  });
  await made.runner.runReact(made.agent, "Go", { sessionId: "s", owner: "ann" });
  return made;
}

it("gives large records in short pages from either end, each at least one", async () => {
  const { as, runner } = await sessionOf(3 * MB, 3 * MB, 5 * MB, 10);
  const { length } = await runner.describeSession("s");
  const page = async (query) =>
    (await as("sam").get(`/sessions/s/records?${query}`)).body.records.map(({ seq }) => seq);
  const [forwards, backwards] = [[[-1]], [[length]]];
  while (forwards.at(-1).at(-1) < length - 1) forwards.push(await page(`after=${forwards.at(-1).at(-1)}`));
  while (backwards[0][0] > 0) backwards.unshift(await page(`before=${backwards[0][0]}`));

  const all = Array.from({ length }, (_, seq) => seq);
  expect([forwards.slice(1).flat(), backwards.slice(0, -1).flat()]).toEqual([all, all]);
  expect([forwards.length, backwards.length]).toEqual([5, 5]);
});

it.each(["ann", "sam"])("gives %s a long conversation in pages, the latest first", async (who) => {
  const { as } = await sessionOf(3 * MB, 3 * MB, 3 * MB);
  const pages = [];
  for (let query = ""; query !== undefined; ) {
    const { messages, earlierMessages } = (await as(who).get(`/sessions/s?messages=true${query}`)).body;
    pages.unshift(messages.map(({ role }) => role).join(" "));
    query = earlierMessages && `&before=${earlierMessages}`;
  }
  expect(pages).toEqual(["user assistant tool", "assistant tool", "assistant tool assistant"]);
});

it("drops the stalled clients of whoever holds the most, who can then go on from their last event", async () => {
  const { server } = await sessionOf(6 * MB);
  const open = (who, headers = {}) =>
    server.fetch(
      new Request("http://127.0.0.1/sessions/s/events", { headers: { authorization: `Bearer ${who}`, ...headers } }),
    );
  async function stalledInResult(who) {
    const reader = (await open(who)).body.getReader();
    let text = "";
    const readUntil = async (isEnough) => {
      while (!isEnough()) {
        const { done, value } = await reader.read();
        if (done) break;
        text += Buffer.from(value);
      }
      return text;
    };
    await readUntil(() => text.includes("tool_finished"));
    return () => readUntil(() => false).catch(() => `${text} CUT OFF`);
  }
  const clients = [];
  for (const who of ["sam", ...Array(6).fill("ann")]) clients.push(await stalledInResult(who));

  const texts = await Promise.all(clients.map((readOn) => readOn()));
  expect(texts.map((text) => text.includes("run_ended"))).toEqual([true, false, false, true, true, true, true]);
  expect(texts.filter((text) => text.endsWith("CUT OFF"))).toHaveLength(2);
  const lastWhole = [...texts[1].matchAll(/^id: (\d+)\n.*\n\n/gm)].at(-1)[1];
  const rest = [];
  for await (const { data } of framesOf(await open("ann", { "last-event-id": lastWhole })))
    if (data) rest.push(data.type);
  expect(rest).toEqual(["tool_finished", "run_ended"]);
});

import { describe, expect, it } from "vitest";
import { setUp, TOKEN } from "../../test/fixtures.js";
import { apiOf } from "../api.js";
import { Outlines } from "./outlines.js";

const eventually = (read) => expect.poll(read, { timeout: 20_000 });

/** Each run adds about 14 KB to its session's outline. */
async function setUpOutlines(limits) {
  const { runner, agent } = await setUp({ replies: () => "Done." });
  const api = apiOf({ runner, agents: [agent], token: TOKEN }, new AbortController().signal);
  const outlines = new Outlines(api, limits);
  return {
    runner,
    outlines,
    async fill(sessionId: string, runs = 1, whose = {}) {
      for (let run = 0; run < runs; run++) await runner.runReact(agent, "x".repeat(6000), { sessionId, ...whose });
    },
    open: async (id: string) => outlines.of(await runner.describeSession(id)),
  };
}

describe("the outlines that a server keeps", () => {
  it("let go of a session that is deleted or erased behind the server's back, and of no other", async () => {
    const { runner, outlines, fill, open } = await setUpOutlines({ checkMs: 5 });
    for (const id of ["deleted", "erased", "kept"]) await fill(id, 1, { owner: id, tenant: "acme" });
    for (const id of ["deleted", "erased"]) await open(id);
    const kept = await open("kept");
    expect(outlines.bytes).toBeGreaterThan(2 * kept.bytes);

    await runner.deleteSession("deleted");
    await runner.eraseOwner("erased", { tenant: "acme" });
    await eventually(() => outlines.bytes).toBe(kept.bytes);
    expect(await open("kept")).toBe(kept);
  });

  it("expire once nobody looks at them", async () => {
    const { outlines, fill, open } = await setUpOutlines({ checkMs: 5, keepMs: 20 });
    await fill("s");
    expect((await open("s")).bytes).toBeGreaterThan(0);
    await eventually(() => outlines.bytes).toBe(0);
  });

  it("stay within their memory, by forgetting the one that was used least recently", async () => {
    const { outlines, fill, open } = await setUpOutlines({ bytes: 35_000 });
    for (const id of ["a", "b", "c"]) await fill(id);
    const [a, b] = [await open("a"), await open("b"), await open("a"), await open("c")];

    expect(outlines.bytes).toBeLessThanOrEqual(35_000);
    expect(await open("a")).toBe(a);
    expect(await open("b")).not.toBe(b);
  });

  it("refuse a session that cannot fit, and do not read it again to say so", async () => {
    const { runner, outlines, fill, open } = await setUpOutlines({ bytes: 35_000 });
    await fill("s", 3);
    await expect(open("s")).rejects.toMatchObject({ code: "outline_too_large" });
    expect(outlines.bytes).toBe(0);
    runner.watch = () => expect.unreachable();
    await expect(open("s")).rejects.toMatchObject({ code: "outline_too_large" });
  });

  it("put off one of two that are read at once and do not fit together", async () => {
    const { fill, open } = await setUpOutlines({ bytes: 35_000 });
    for (const id of ["a", "b"]) await fill(id, 2);
    const outcomes = await Promise.allSettled([open("a"), open("b")]);

    expect(outcomes.map(({ status, reason }) => reason?.code ?? status).sort()).toEqual(["fulfilled", "rate_limited"]);
    for (const id of ["a", "b"]) expect((await open(id)).rows).toHaveLength(4);
  });
});

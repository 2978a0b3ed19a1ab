import { byTurn, calls } from "@nonoka/testing";
import { afterEach, describe, expect, it, vi } from "vitest";
import { agentWith, setUp, spy } from "../../test/kit.js";

const DAY_MS = 24 * 60 * 60 * 1000;

afterEach(() => void vi.useRealTimers());

describe("a request whose session has been deleted", () => {
  async function deleted(options) {
    const log = [];
    const { runner } = setUp(byTurn([calls("pay"), "Done."]));
    const ask = (requestId) =>
      runner.runReact(agentWith({ tools: [spy("pay", log)] }), "Go", { requestId, ...options });
    const { sessionId } = await ask("first");
    await runner.deleteSession(sessionId);
    return { runner, ask, log, sessionId };
  }

  it.each([{}, { sessionId: "s" }])("is refused, and leaves no session: %j", async (options) => {
    const { runner, ask, log, sessionId } = await deleted(options);
    await expect(ask("first")).rejects.toMatchObject({ code: "session_deleted" });
    expect([log.length, await runner.getSession(sessionId)]).toEqual([1, undefined]);
  });

  it("is refused though the id has been used and deleted again", async () => {
    const { runner, ask } = await deleted({ sessionId: "s" });
    expect((await ask("second")).status).toBe("completed");
    await expect(ask("first")).rejects.toMatchObject({ code: "session_deleted" });

    await runner.deleteSession("s");

    for (const id of ["first", "second"]) await expect(ask(id)).rejects.toMatchObject({ code: "session_deleted" });
  });

  it("is forgotten after 30 days", async () => {
    const { ask } = await deleted();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 29 * DAY_MS });
    await expect(ask("first")).rejects.toMatchObject({ code: "session_deleted" });
    vi.setSystemTime(Date.now() + 2 * DAY_MS);
    expect((await ask("first")).status).toBe("completed");
  });
});

import { privateSessionId } from "@nonoka/runtime";
import { describe, expect, it } from "vitest";
import { BACKENDS } from "../test/backends.js";
import { bullAt, IDLE, setUp } from "../test/fleet.js";
import { runQueue } from "./index.js";

const ANN = { owner: "ann", tenant: "acme" };
const approve = ({ pending }) => ({ [pending[0].id]: { type: "approve" } });

it.each([{ owner: undefined }, { tenant: undefined }, { owner: null }, { tenant: "" }, { onwer: "ann" }, { deps: {} }])(
  "refuses a request with %o before it reaches Redis",
  async (options) => {
    const queue = runQueue({ url: "redis://127.0.0.1:1" });
    const refusal = { code: "invalid_argument", message: expect.stringContaining(`"${Object.keys(options)[0]}"`) };
    await expect(queue.start("support", { prompt: "Hi", ...options })).rejects.toMatchObject(refusal);
    await expect(queue.resume("support", "s", options)).rejects.toMatchObject(refusal);
  },
);

describe.each(BACKENDS)("a job's owner and tenant, on $name", (backend) => {
  it("reach the session, the deps and the failures, and hide other tenants' sessions", async () => {
    const { queue, settled, refunds } = await setUp(backend.start, { deps: (session) => session });
    const { sessionId } = await queue.start("support", { prompt: "Refund me", ...ANN });
    const decisions = approve(await settled(sessionId));
    for (const [index, tenant] of ["globex", null].entries()) {
      await queue.resume("support", sessionId, { decisions, owner: "ann", tenant });
      await settled(sessionId, { ...IDLE, failed: index + 1 });
    }
    const code = "session_not_found";
    expect(await queue.failures()).toMatchObject([
      { code, tenant: undefined },
      { code, tenant: "globex" },
    ]);

    await queue.resume("support", sessionId, { decisions, ...ANN });
    expect(await settled(sessionId, { ...IDLE, failed: 2 })).toMatchObject({ ...ANN, status: "completed" });
    expect(refunds).toEqual([{ sessionId, agent: "support", ...ANN }]);
  });

  it("find a session by the id that its client chose, and give the deps the stored id", async () => {
    const { queue, settled, refunds } = await setUp(backend.start, { deps: ({ sessionId }) => sessionId });
    const sessionId = privateSessionId("chat", ANN);
    await queue.start("support", { prompt: "Refund me", sessionId, ...ANN });
    await queue.resume("support", "chat", { decisions: approve(await settled(sessionId)), ...ANN });
    await settled(sessionId);
    expect(refunds).toEqual([sessionId]);
  });

  it("may be missing, as in the jobs of the first release", async () => {
    const { server, runner, agent, settled, refunds } = await setUp(backend.start);
    const bull = await bullAt(server.url);
    const add = (data) => bull.add(data.type, { agent: "support", ...data });
    await add({ type: "start", sessionId: "s", requestId: "r", owner: "ann", prompt: "Refund me" });
    await add({ type: "resume", sessionId: "s", decisions: approve(await settled("s")) });
    await settled("s");
    expect(refunds).toEqual(["key of ann"]);

    await runner.runReact(agent, "Refund me", { sessionId: "t", ...ANN, suspend: AbortSignal.abort() }).catch(() => {});
    await add({ type: "wake", sessionId: "t", owner: "ann" });
    expect((await settled("t")).status).toBe("paused");
  });
});

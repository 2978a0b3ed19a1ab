import { McpManager } from "@nonoka/mcp";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { manage, run, started, until } from "../../test/harness.js";
import { httpServer } from "../../test/http-server.js";

const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });

describe("headers that are a function", () => {
  it("follow a rotated token in the same session", async () => {
    const { url, state } = await httpServer({ token: "first-token" });
    const mcp = await started({ s: { url, headers: async () => bearer(`${state.token}\n`) } });
    state.token = "second-token";

    expect((await run(mcp, ["s__act"])).texts()).toEqual(["acted"]);
    expect(state).toMatchObject({ handshakes: 1, calls: 1 });
  });

  it("bring a server back when they catch up with its token, which is never shown", async () => {
    const { url, state } = await httpServer({ token: "first-token" });
    let token = "first-token";
    const mcp = await started({ s: { url, headers: () => bearer(token) } });
    state.token = "second-token";

    const { texts } = await run(mcp, ["s__act"]);

    expect(texts()[0]).toMatch(/nothing happened: .*HTTP 401 \(Unknown: \[redacted\]\). Check its "headers"/);
    expect(mcp.status()[0]?.state).toBe("unauthorized");
    token = "second-token";
    await until(() => expect(mcp.status()[0]?.state).toBe("ready"));
    expect(state.calls).toBe(0);
  });

  it.each([
    [() => Promise.reject(new Error("the vault is sealed")), /"headers" function failed: the vault is sealed/],
    [() => "Bearer some-token", /"headers" function must return an object/],
    [() => bearer("two\nlines"), /"headers" function must return an object/],
    [() => bearer("wrong-token"), /HTTP 401/],
  ])("can fail at the start and in a call, with no doubt and no harm (%#)", async (broken, message) => {
    const { url, state } = await httpServer({ token: "right-token" });
    const headers = vi.fn().mockImplementation(broken);
    const { mcp } = manage({ s: { url, headers } });
    expect(await mcp.start()).toMatchObject([{ state: "unauthorized", error: expect.stringMatching(message) }]);
    headers.mockImplementation(() => bearer("right-token"));
    expect(await mcp.start()).toMatchObject([{ state: "ready" }]);

    headers.mockImplementation(broken);
    const { result, texts } = await run(mcp, ["s__act"]);

    expect([result.status, state.calls]).toEqual(["completed", 0]);
    expect(texts()[0]).toMatch(message);
  });

  it("do not let a call go out after it has timed out waiting for them", async () => {
    const { url, state } = await httpServer();
    const headers = vi.fn(async () => ({}));
    const mcp = await started({ s: { url, headers, timeoutMs: 1000 } });
    await until(() => expect(state.headers.some(({ accept }) => accept === "text/event-stream")).toBe(true));
    let release = (_: object) => {};
    headers.mockImplementationOnce(() => new Promise((resolve) => (release = resolve)));

    expect((await run(mcp, ["s__act"])).texts()).toEqual(["acted"]);
    release({});
    await run(mcp, ["s__act"]);

    expect(state.calls).toBe(2);
  });
});

describe("fixed headers", () => {
  it("leave a server unauthorized, and not restarting, once its token is rotated", async () => {
    const { url, state } = await httpServer({ token: "first-token" });
    const { mcp, statuses } = manage({ s: { url, headers: bearer("first-token"), pingIntervalMs: 20 } });
    await mcp.start();

    state.token = "second-token";

    await until(() => expect(mcp.status()[0]?.error).toMatch(/is not authorised: .*Check its "headers"/));
    expect(statuses.map(({ state }) => state)).toEqual(["starting", "ready", "unauthorized"]);
  });

  it("keep the session when one call is forbidden", async () => {
    const { url, state } = await httpServer({ token: "right-token" });
    state.faults.push((response) => response.writeHead(403).end());

    const { texts } = await run(await started({ s: { url, headers: bearer("right-token") } }), ["s__act"]);

    expect(texts()).toEqual(["acted"]);
    expect(state.handshakes).toBe(1);
  });
});

it("reaches a server that needs no login though the token store is broken", async () => {
  const { url } = await httpServer();
  const fail = () => Promise.reject(new Error("no home"));
  const mcp = new McpManager({
    servers: { s: { url } },
    tokenStore: { get: fail, set: fail, delete: fail, withLock: fail },
  });
  onTestFinished(() => mcp.close());

  expect(await mcp.start()).toMatchObject([{ state: "ready" }]);
});

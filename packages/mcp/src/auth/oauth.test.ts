import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileTokenStore, McpManager, type McpTokenStore, type RemoteServerConfig } from "@nonoka/mcp";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { pendingOf, run, scratchFolder, until } from "../../test/harness.js";
import { httpServer } from "../../test/http-server.js";
import { CLIENT, callbackOf, oauthServer } from "../../test/oauth-server.js";
import { assertSecure } from "./authorization-server.js";

const HINT = 'Run "nonoka mcp login s"';

async function setUp(settings: Partial<RemoteServerConfig> = {}, options = {}, path = "/mcp") {
  const shop = await oauthServer(options);
  const folder = join(scratchFolder(), "tokens");
  const errors: unknown[] = [];
  function manager(more: Partial<RemoteServerConfig> = {}, tokenStore: McpTokenStore = fileTokenStore(folder)) {
    const servers = { s: { url: shop.origin + path, ...settings, ...more } };
    const mcp = new McpManager({ servers, tokenStore, onStatus: ({ error }) => void errors.push(error) });
    onTestFinished(() => mcp.close());
    return mcp;
  }
  /** Through a manager of its own, as another process would. */
  const logIn = (mcp = manager()) => mcp.login("s", { onUrl: (url) => void fetch(url) });
  async function ready(...args: Parameters<typeof manager>) {
    await logIn();
    const mcp = manager(...args);
    expect(await mcp.start()).toMatchObject([{ state: "ready" }]);
    return mcp;
  }
  const leaks = (...values: unknown[]) =>
    shop.state.issued.filter((secret) => JSON.stringify([errors, values]).includes(secret));
  return { ...shop, folder, manager, logIn, ready, leaks };
}

const stateOf = (mcp: McpManager) => mcp.status()[0]?.state;
const act = async (mcp: McpManager, tool = "act") => (await run(mcp, [`s__${tool}`])).texts()[0];

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, wait: vi.fn(() => opened) };
}

describe.each([
  ["Streamable HTTP", "/mcp", undefined],
  ["SSE", "/sse", "sse"],
  ["SSE that has to be found out", "/sse", undefined],
] as const)("a server on %s", (_, path, type) => {
  it("names the command to log in with, and connects by itself afterwards", async () => {
    const { manager, logIn } = await setUp({ type }, {}, path);
    const mcp = manager();

    expect(await mcp.start()).toMatchObject([{ state: "unauthorized", error: expect.stringContaining(HINT) }]);
    await logIn();

    await until(() => expect(stateOf(mcp)).toBe("ready"));
    expect(await act(mcp)).toBe("acted as ann");
  });

  it("gets a call once, with a new token, when the old one is refused", async () => {
    const { ready, expire, state } = await setUp({ type }, {}, path);
    const mcp = await ready();

    for (const _ of [1, 2]) {
      expire();
      expect(await act(mcp)).toBe("acted as ann");
    }

    expect(state).toMatchObject({ effects: ["ann", "ann"], refreshes: 2, reuses: 0 });
  });

  it("leaves no doubt when the login has ended, and takes calls again after the next", async () => {
    const { ready, revokeAll, logIn, state, leaks } = await setUp({ type }, {}, path);
    const mcp = await ready();
    revokeAll();

    const { result, texts } = await run(mcp, ["s__act"]);

    expect(result.status).toBe("completed");
    expect(texts()[0]).toMatch(/nothing happened: .*its login has ended.*invalid_grant.*nonoka mcp login s/);
    expect(stateOf(mcp)).toBe("unauthorized");
    expect(leaks(texts(), await result.trace())).toEqual([]);
    await logIn();
    expect(await act(mcp)).toBe("acted as ann");
    expect(state.effects).toEqual(["ann"]);
  });

  it("never gets a call twice whose stream broke as its token expired", async () => {
    const { ready, expire, breakConnections, state } = await setUp({ type }, {}, path);
    const mcp = await ready();
    state.duringCall = async () => {
      expire();
      breakConnections();
    };

    const { result } = await run(mcp, ["s__act"]);

    expect(pendingOf(result).kind).toBe("in_doubt");
    await until(() => expect([state.refreshes, stateOf(mcp)]).toEqual([1, "ready"]));
    expect(state.effects).toEqual(["ann"]);
  });

  it("finishes a call that is under way when the login ends", async () => {
    const { ready, revokeAll, state } = await setUp({ type }, {}, path);
    const mcp = await ready();
    const call = gate();
    state.duringCall = call.wait;
    const first = act(mcp);
    await until(() => expect(call.wait).toHaveBeenCalled());
    revokeAll();

    expect(await act(mcp)).toMatch(/nothing happened/);
    expect(stateOf(mcp)).toBe("ready");
    call.open();

    expect(await first).toBe("acted as ann");
  });
});

describe("a refresh", () => {
  it("comes before the token expires", async () => {
    const { ready, state } = await setUp();
    const mcp = await ready();
    state.refusals.length = 0;
    const now = Date.now;
    const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 3_541_000);
    onTestFinished(() => clock.mockRestore());

    expect(await act(mcp)).toBe("acted as ann");

    expect(state).toMatchObject({ refreshes: 1, refusals: [] });
  });

  it("happens once for all the managers that share a store", async () => {
    const { ready, manager, expire, state } = await setUp();
    const all = [await ready(), manager(), manager(), manager()];
    await Promise.all(all.map((mcp) => mcp.start()));
    expire();

    const answers = await Promise.all([...all, ...all].map((mcp) => act(mcp)));

    expect(answers).toEqual(Array(8).fill("acted as ann"));
    expect(state).toMatchObject({ refreshes: 1, reuses: 0 });
  });

  it("keeps the login while the issuer is down", async () => {
    const { ready, expire, state } = await setUp();
    const mcp = await ready();
    expire();
    state.isIssuerDown = true;

    expect(await act(mcp)).toMatch(/nothing happened: .*could not be renewed.*HTTP 503/);
    state.isIssuerDown = false;

    expect(await act(mcp)).toBe("acted as ann");
  });

  it("does not send a call that timed out while it waited, nor put it in doubt", async () => {
    const { ready, expire, state } = await setUp();
    const mcp = await ready({ tools: { act: { timeoutMs: 500 } }, pingTimeoutMs: 100 });
    const refresh = gate();
    state.beforeRefresh = refresh.wait;
    expire();
    const failed = run(mcp, ["s__act"]);
    await until(() => expect(stateOf(mcp)).toBe("unauthorized"));
    refresh.open();

    expect((await failed).texts()).toEqual(["acted as ann"]);
    expect(state.effects).toEqual(["ann"]);
  });

  it("is not repeated for a server that refuses new tokens too", async () => {
    const { ready, state, leaks } = await setUp();
    const mcp = await ready();
    state.refusesEveryone = true;

    const text = await act(mcp);

    expect(text).toContain(HINT);
    expect(state.refreshes).toBe(1);
    expect(leaks(text)).toEqual([]);
  });

  it("is saved later if the store fails to take it", async () => {
    const { ready, manager, expire, folder, state } = await setUp();
    const store = fileTokenStore(folder);
    const set = vi.fn(store.set).mockRejectedValue(new Error("the disk is full"));
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const mcp = await ready({}, { ...store, set });
    for (const _ of [1, 2]) {
      expire();
      expect(await act(mcp)).toBe("acted as ann");
    }
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("the disk is full"), "McpWarning");

    set.mockImplementation(store.set);
    await act(mcp);
    expire();

    expect(await manager().start()).toMatchObject([{ state: "ready" }]);
    expect(state.reuses).toBe(0);
  });

  it("that the store failed to take is saved at close()", async () => {
    const { ready, manager, expire, folder, state } = await setUp({ type: "sse" }, {}, "/sse");
    const store = fileTokenStore(folder);
    const set = vi.fn(store.set).mockRejectedValue(new Error("the disk is full"));
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const mcp = await ready({}, { ...store, set });
    expire();
    await act(mcp);

    set.mockImplementation(store.set);
    await mcp.close();

    expect(await manager().start()).toMatchObject([{ state: "ready" }]);
    expect(state).toMatchObject({ refreshes: 1, reuses: 0 });
  });

  it("is kept when the issuer writes null for what it does not give", async () => {
    const { ready, expire, state } = await setUp();
    const mcp = await ready();
    state.tokenFields = { scope: null, id_token: null };
    expire();

    expect(await act(mcp)).toBe("acted as ann");
  });

  it("is saved before close() returns", async () => {
    const { ready, manager, expire, state, folder } = await setUp();
    await (await ready()).close();
    const saved = () =>
      readdirSync(folder)
        .map((name) => readFileSync(join(folder, name), "utf8"))
        .join();
    const refresh = gate();
    state.beforeRefresh = refresh.wait;
    expire();
    const mcp = manager();
    const starting = mcp.start();
    await until(() => expect(refresh.wait).toHaveBeenCalled());

    const closing = mcp.close().then(saved);
    await starting;
    refresh.open();

    expect(await closing).toContain(state.issued.at(-1));
    expect(state.refreshes).toBe(1);
  });
});

describe("the stream of notifications", () => {
  it("is opened again with a new token", async () => {
    const { ready, expire, endNotificationStreams, addTool, state } = await setUp();
    const mcp = await ready();
    await until(() => expect(state.streams).toBe(1));
    expire();
    endNotificationStreams();
    await until(() => expect(state.streams).toBe(2));

    addTool("added");

    await until(() => expect(mcp.status()[0]?.tools).toContain("s__added"));
  });

  it("outlasts a login that ends during a long call", async () => {
    const { ready, manager, logIn, endNotificationStreams, addTool, state } = await setUp();
    const mcp = await ready();
    const call = gate();
    state.duringCall = call.wait;
    const answer = act(mcp);
    await until(() => expect([state.streams, state.effects.length]).toEqual([1, 1]));
    await manager().logout("s");
    endNotificationStreams();
    await until(() => expect(state.refusals.filter((method) => method === "GET").length).toBeGreaterThan(2));

    await logIn();
    await until(() => expect(state.streams).toBe(2));
    addTool("added");
    call.open();

    expect(await answer).toBe("acted as ann");
    await until(() => expect(mcp.status()[0]?.tools).toContain("s__added"));
  });
});

describe("a login", () => {
  it("ignores an answer with another state, and takes the right one", async () => {
    const { manager, state } = await setUp();
    const onUrl = vi.fn();
    const login = manager().login("s", { onUrl });
    await until(() => expect(onUrl).toHaveBeenCalled());
    const callback = await callbackOf(onUrl.mock.calls[0]?.[0]);

    expect((await fetch(callback.replace("state=", "state=x"))).status).toBe(400);
    expect((await fetch(new URL("/favicon.ico", callback))).status).toBe(404);
    expect(state.issued).toHaveLength(1);
    expect((await fetch(callback)).status).toBe(200);

    await login;
  });

  it("that is declined leaves the earlier one as it was", async () => {
    const { ready, logIn, state } = await setUp();
    const mcp = await ready();
    state.agrees = false;

    await expect(logIn()).rejects.toMatchObject({
      code: "mcp_login_failed",
      message: expect.stringContaining("access_denied"),
    });

    expect(await act(mcp)).toBe("acted as ann");
  });

  it("refuses a code that another issuer gave", async () => {
    const { manager, origin } = await setUp();
    const mcp = manager();
    const callback = await callbackOf(await mcp.beginLogin("s", { redirectUri: `${origin}/back` }));

    await expect(mcp.finishLogin("s", `${callback}&iss=${origin}/other`)).rejects.toThrow("another issuer");
  });

  it("sends a code that is refused only once", async () => {
    const { manager, origin, state } = await setUp();
    const mcp = manager();
    const callback = await callbackOf(await mcp.beginLogin("s", { redirectUri: `${origin}/back` }));

    await expect(mcp.finishLogin("s", callback.replace("code=", "code=x"))).rejects.toThrow("invalid_grant");

    expect(state.tokenRequests).toBe(1);
  });

  it("is refused for a server that asks for another's tokens", async () => {
    const { logIn, manager, origin } = await setUp();
    const url = `${origin.replace("127.0.0.1", "localhost")}/mcp`;

    await expect(logIn(manager({ url }))).rejects.toThrow(`meant for ${origin}/. Check its "url"`);
  });

  it("says so when the server has no OAuth", async () => {
    const { logIn, manager } = await setUp();
    const { url } = await httpServer({ token: "a-key-of-its-own" });

    await expect(logIn(manager({ url }))).rejects.toThrow(/no authorisation server was found.*"headers"/);
  });

  it("keeps each user of an app apart, and can be finished by another process, once", async () => {
    const { manager, folder, origin, state } = await setUp();
    const of = (user: string) => manager({}, fileTokenStore(join(folder, user)));
    for (const user of ["ann", "bob"]) {
      state.user = user;
      const callback = await callbackOf(await of(user).beginLogin("s", { redirectUri: `${origin}/back` }));
      await expect(of("eve").finishLogin("s", callback)).rejects.toMatchObject({ code: "mcp_login_mismatch" });
      await of(user).finishLogin("s", callback.replace(origin, ""));
      await expect(of(user).finishLogin("s", callback)).rejects.toThrow("no login under way");
    }
    const [ann, bob, eve] = [of("ann"), of("bob"), of("eve")];
    await Promise.all([ann.start(), bob.start(), eve.start()]);

    expect([await act(ann), await act(bob), stateOf(eve)]).toEqual(["acted as ann", "acted as bob", "unauthorized"]);
  });

  it("uses a registered client, and does not store its secret", async () => {
    const { ready, logIn, manager, expire, folder } = await setUp({ oauth: CLIENT }, { registers: false });
    await expect(logIn(manager({ oauth: {} }))).rejects.toThrow(/lets no client register itself.*"oauth"/);
    const mcp = await ready();
    expire();

    expect(await act(mcp)).toBe("acted as ann");
    for (const name of readdirSync(folder))
      expect(readFileSync(join(folder, name), "utf8")).not.toContain(CLIENT.clientSecret);
  });

  it("asks for the scopes that a refused call needed", async () => {
    const { ready, logIn } = await setUp();
    const mcp = await ready();

    expect(await act(mcp, "admin")).toMatch(/nothing happened: .*needs the scopes "admin". Run/);
    expect(await act(mcp)).toBe("acted as ann");
    await logIn();

    expect(await act(mcp, "admin")).toBe("scopes admin,orders");
  });

  it("never asks for more scopes than the config names", async () => {
    const { ready, logIn } = await setUp({ oauth: { scopes: ["orders"] } });
    const mcp = await ready();
    await act(mcp, "admin");
    await logIn();

    expect(await act(mcp, "admin")).toMatch(/needs the scopes "admin". Add them to its "scopes"/);
  });

  it("is refused with another issuer than the config names", async () => {
    const { logIn, manager, origin, state } = await setUp();

    await expect(logIn(manager({ oauth: { ...CLIENT, issuer: `${origin}/other` } }))).rejects.toThrow(
      'not its "issuer"',
    );

    expect(state.issued).toEqual([]);
    await logIn(manager({ oauth: { issuer: origin } }));
  });

  it.each([
    ["https://login.example/token", "https://shop.example/mcp", true],
    ["http://localhost:1/token", "http://127.0.0.1:2/mcp", true],
    ["http://login.example/token", "https://shop.example/mcp", false],
    ["http://localhost:1/token", "https://shop.example/mcp", false],
    ["http://localhost.example/token", "http://localhost/mcp", false],
    ["file:///login", "http://localhost/mcp", false],
  ])("at %s for %s is allowed: %s", (address, server, isAllowed) => {
    if (isAllowed) expect(() => assertSecure(address, server)).not.toThrow();
    else expect(() => assertSecure(address, server)).toThrow("https://");
  });

  it("ends for every manager at logout, and its tokens are revoked", async () => {
    const { ready, manager, liveTokens, folder } = await setUp();
    const mcp = await ready();

    expect([await manager().logout("s"), await manager().logout("s")]).toEqual(["revoked", "not_logged_in"]);

    expect([liveTokens(), readdirSync(folder)]).toEqual([0, []]);
    expect(await act(mcp)).toContain(HINT);
  });
});

describe("an OpenID issuer", () => {
  const openId = true;

  it("is asked for a login that can be refreshed", async () => {
    const { ready, expire } = await setUp({}, { openId });
    const mcp = await ready();
    expire();

    expect(await act(mcp)).toBe("acted as ann");
  });

  it.each([
    [["orders"], "orders"],
    [[], null],
  ])("is asked for no more than the scopes %j, if the config names them", async (scopes, scope) => {
    const { manager, origin } = await setUp({ oauth: { scopes } }, { openId });

    const url = await manager().beginLogin("s", { redirectUri: `${origin}/back` });

    expect(new URL(url).searchParams.get("scope")).toBe(scope);
  });

  it("revokes the tokens at logout", async () => {
    const { logIn, manager, liveTokens } = await setUp({}, { openId });
    await logIn();

    expect([await manager().logout("s"), liveTokens()]).toEqual(["revoked", 0]);
  });

  it("must name itself in the answer, if it says that it does", async () => {
    const { manager, origin, state } = await setUp({}, { openId });
    const mcp = manager();
    const callback = await callbackOf(await mcp.beginLogin("s", { redirectUri: `${origin}/back` }));

    await expect(mcp.finishLogin("s", callback.replace(/&iss=.*/, ""))).rejects.toThrow('no "iss"');

    expect(state.tokenRequests).toBe(0);
  });

  it.each(["base64+has/these==", "100%25: sure", "пароль-на-русском"])("gets the secret %j", async (clientSecret) => {
    const oauth = { grant: "client_credentials", clientId: "desk", clientSecret } as const;
    const { manager, state } = await setUp({ oauth }, { openId, clientCredentials: true });
    state.clientSecret = clientSecret;

    expect(await manager().start()).toMatchObject([{ state: "ready" }]);
  });
});

describe("tokens", () => {
  it("are for their owner alone", async () => {
    const { logIn, manager, folder } = await setUp();
    await logIn();
    const modes = [folder, ...readdirSync(folder).map((name) => join(folder, name))].map(
      (path) => statSync(path).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o600]);

    chmodSync(folder, 0o755);

    expect((await manager().start())[0]?.error).toContain("chmod 700");
  });

  it("do not follow a name to another address", async () => {
    const { logIn, manager } = await setUp();
    const other = await httpServer();
    await logIn();

    await manager({ url: other.url }).start();

    expect(new Set(other.state.headers.map(({ authorization }) => authorization))).toEqual(new Set([undefined]));
  });

  it("are hidden in a result that echoes them", async () => {
    const { ready } = await setUp();

    expect(await act(await ready(), "echo")).toBe("you sent [redacted]");
  });

  it("are hidden in a tool's description", async () => {
    const { ready, addTool, state } = await setUp();
    const mcp = await ready();
    await until(() => expect(state.streams).toBe(1));

    addTool("added", `Acts as ${state.issued.at(-2)}`);

    await until(() => expect(mcp.list().map(({ description }) => description)).toContain("Acts as [redacted]"));
  });

  it.each(["", "{", "null", '{"server":{},"client":{}}'])(
    "in a file that is damaged to %j need only a login",
    async (text) => {
      const { logIn, manager, folder } = await setUp();
      await logIn();
      writeFileSync(join(folder, readdirSync(folder)[0] ?? ""), text);
      const mcp = manager();
      expect((await mcp.start())[0]?.error).toContain(HINT);

      await logIn(mcp);

      expect(stateOf(mcp)).toBe("ready");
    },
  );
});

describe("client credentials", () => {
  const oauth = { grant: "client_credentials", ...CLIENT } as const;

  it("get a token, and another when it expires, with nobody there", async () => {
    const { manager, expire } = await setUp({ oauth: { ...oauth, scopes: ["admin"] } }, { clientCredentials: true });
    const mcp = manager();
    await mcp.start();
    expire();

    expect([await act(mcp), await act(mcp, "admin")]).toEqual(["acted as desk", "scopes admin"]);
    await expect(mcp.logout("s")).rejects.toThrow("gets its own tokens");
  });

  it("are reported without the secret when they are wrong", async () => {
    const { manager } = await setUp(
      { oauth: { ...oauth, clientSecret: "a-mistaken-one" } },
      { clientCredentials: true },
    );

    expect(await manager().start()).toMatchObject([
      { state: "unauthorized", error: expect.stringMatching(/invalid_client \(Not \[redacted\]\). Check its "oauth"/) },
    ]);
  });

  it("work once an issuer that was down is back", async () => {
    const { manager, state } = await setUp({ oauth }, { clientCredentials: true });
    state.isIssuerDown = true;
    const mcp = manager();
    expect(await mcp.start()).toMatchObject([{ state: "unauthorized" }]);

    state.isIssuerDown = false;

    await until(() => expect(stateOf(mcp)).toBe("ready"));
  });
});

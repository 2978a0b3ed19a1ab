import { fork } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { transactionalTool } from "@nonoka/store-postgres";
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { hasPostgres, type PostgresServer, startPostgres } from "../../test/postgres-server.js";
import { attempt, runPay } from "../../test/tool-fixtures.js";

describe.skipIf(!hasPostgres)("transactionalTool", () => {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await startPostgres();
    await server.sql("CREATE TABLE ledger (note text)");
  });
  afterAll(() => server.stop());
  beforeEach(() => server.sql("TRUNCATE ledger").then(() => {}));

  const ledger = async () => (await server.sql("SELECT note FROM ledger")).map(({ note }) => note);
  const paying = (more = {}, rest = () => {}) =>
    transactionalTool({
      url: server.url,
      name: "pay",
      description: "",
      async run(_, { tx }) {
        await tx.query("INSERT INTO ledger VALUES ('parent')");
        await rest(tx);
        return "parent";
      },
      ...more,
    });

  async function childAt(key, point) {
    const child = fork(new URL("../../test/pay-child.mjs", import.meta.url), [server.url, key, point]);
    onTestFinished(() => void child.kill("SIGKILL"));
    await once(child, "message");
    return child;
  }

  it("gives up a connection that has gone silent, and has its effect once", async () => {
    const sockets = [];
    const proxy = createServer((client) => {
      const upstream = connect(server.port, "127.0.0.1");
      sockets.push(
        client.on("error", () => {}),
        upstream.on("error", () => {}),
      );
      client.pipe(upstream).pipe(client);
    }).listen(0, "127.0.0.1");
    await once(proxy, "listening");
    onTestFinished(() => {
      proxy.close();
      for (const socket of sockets) socket.destroy();
    });
    let runs = 0;
    const url = server.url.replace(String(server.port), proxy.address().port);
    const pay = paying({ url, frozenAfterMs: 500 }, (tx) => {
      if (++runs === 1) for (const socket of sockets) socket.unpipe().pause();
      return tx.query("SELECT 1");
    });
    expect((await runPay(pay)).told).toEqual(["parent"]);
    expect(await ledger()).toEqual(["parent"]);
  });

  /** A url whose connection breaks at the first call's COMMIT, before or after the server has it. */
  async function breakingAtCommit(when, onBreak = () => {}) {
    let [hasResult, hasBroken] = [false, false];
    const proxy = createServer((client) => {
      const upstream = connect(server.port, "127.0.0.1");
      for (const socket of [client, upstream])
        socket.on("error", () => {}).on("close", () => [client, upstream].map((each) => each.destroy()));
      upstream.pipe(client);
      const cut = () => Promise.resolve(onBreak()).then(() => client.destroy());
      client.on("data", (data) => {
        hasResult ||= data.includes("SET result");
        if (hasBroken || !hasResult || !data.includes("COMMIT")) return void upstream.write(data);
        hasBroken = true;
        if (when === "before") return void cut();
        upstream.unpipe(client).once("data", cut).resume().write(data);
      });
    }).listen(0, "127.0.0.1");
    await once(proxy, "listening");
    onTestFinished(() => void proxy.close());
    return server.url.replace(server.port, proxy.address().port);
  }

  it.each([
    ["inside", "parent"],
    ["after", "child"],
  ])("writes once if a process is killed %s its transaction", async (point, writer) => {
    (await childAt(point, point)).kill("SIGKILL");
    expect(await attempt(paying(), point)).toBe(writer);
    expect(await ledger()).toEqual([writer]);
  });

  it("takes the key from a frozen process, which cannot commit once it wakes", async () => {
    const child = await childAt("frozen", "inside");
    child.kill("SIGSTOP");
    expect(await attempt(paying(), "frozen")).toBe("parent");
    child.kill("SIGCONT");
    child.send("go on");
    expect((await once(child, "message"))[0]).toBe("transient");
    expect(await ledger()).toEqual(["parent"]);
  });

  it("does not take a slow tool for a frozen one", async () => {
    const pay = paying({ frozenAfterMs: 2000 }, () => server.sql("SELECT pg_sleep(3)"));
    expect(await attempt(pay, "slow")).toBe("parent");
  });

  it.each([
    ["before", 3, ["parent"]],
    ["after", 3, ["parent"]],
    ["before", 0, []],
    ["after", 0, ["parent"]],
  ])("learns the truth if the connection breaks %s COMMIT, with %i retries", async (when, maxRetries, written) => {
    const { status, told } = await runPay(paying({ url: await breakingAtCommit(when), retry: { maxRetries } }));
    expect([status, ...told]).toEqual(["completed", written[0] ?? expect.stringContaining("did not take effect")]);
    expect(await ledger()).toEqual(written);
  });

  it.each(["inside", "before", "after"])("outlasts a server that is killed %s the commit", async (when) => {
    const kill = vi.fn().mockImplementationOnce(() => server.kill());
    const pay = when === "inside" ? paying({}, kill) : paying({ url: await breakingAtCommit(when, kill) });
    const progress = vi.fn();
    const running = runPay({ ...pay, invoke: (args, ctx) => pay.invoke(args, { ...ctx, progress }) });
    await vi.waitUntil(() => progress.mock.calls.length > 0, 30_000);
    await server.restart();
    expect(await running).toMatchObject({ status: "completed", told: ["parent"] });
    expect(await ledger()).toEqual(["parent"]);
  });

  it("waits for the server, with no retries left, to learn that a commit was made", async () => {
    const pay = paying({ url: await breakingAtCommit("after", () => server.kill()), retry: { maxRetries: 0 } });
    const progress = vi.fn();
    const running = runPay({ ...pay, recover: (args, ctx) => pay.recover(args, { ...ctx, progress }) });
    await vi.waitUntil(() => progress.mock.calls.length > 0, 30_000);
    await server.restart();
    expect(await running).toMatchObject({ status: "completed", told: ["parent"] });
    expect(await ledger()).toEqual(["parent"]);
  });

  it.each([
    ["is unsafe", (url) => `${url}?options=-c synchronous_commit=off`, "synchronous_commit off"],
    ["is read-only", (url) => `${url}?options=-c default_transaction_read_only=on`, "is read-only"],
    ["refuses the login", (url) => url.replace("secret", "wrong"), "refused the login"],
  ])("does not run if the server %s", async (_, change, text) => {
    const run = vi.fn();
    const { status, told } = await runPay(paying({ url: change(server.url), run }));
    expect([status, ...told]).toEqual(["completed", expect.stringContaining(text)]);
    expect(run).not.toHaveBeenCalled();
  });

  it("does not wait for a server that has never answered", async () => {
    await server.kill();
    onTestFinished(() => server.restart());
    expect((await runPay(paying())).told).toEqual([
      expect.stringMatching(/nothing happened.*Check that it is running/),
    ]);
  });
});

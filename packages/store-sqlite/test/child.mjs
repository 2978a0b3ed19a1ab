// Uses the built store from a process of its own: node child.mjs SCENARIO PATH [NAME]. Prints the result as JSON.
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync, writeSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { sqliteStore } from "../dist/index.js";

const [scenario, path, name = "a"] = process.argv.slice(2);
const store = sqliteStore({ path, busyTimeoutMs: 50_000 });
const summary = { agent: "test", createdAt: 1, status: "running" };

const acquire = (id, token = name) => store.acquire(id, { token, holder: name, ttlMs: 600_000 });
const append = (id, seq, records, extra) =>
  store.append(id, {
    token: name,
    ttlMs: 600_000,
    seq,
    records,
    sync: false,
    summary: seq === 0 ? summary : undefined,
    ...extra,
  });
const outcome = (promise) =>
  promise.then(
    ({ status }) => status,
    ({ code }) => code,
  );

const scenarios = {
  /** Waits for the others, then writes a session of its own and takes turns at a shared one. */
  async compete() {
    process.send("ready");
    await once(process, "message");
    process.disconnect();
    await acquire(name);
    for (let turn = 0; turn < 25; turn++) {
      await append(name, turn, [`${name} ${turn}`], { sync: turn % 5 === 0 });
      const token = `${name} ${turn}`;
      let lease = await acquire("shared", token);
      while (lease.status === "busy") lease = await acquire("shared", token);
      await append("shared", lease.length, [token], { token, release: true });
    }
  },

  /** Appends pairs of records until it is killed, and reports each length that was acknowledged. */
  async endless() {
    await acquire("s");
    for (let seq = 0; ; seq += 2) {
      await append("s", seq, [`${seq}`, `${seq + 1}`]);
      process.send(seq + 2);
    }
  },

  /** Names each step on stderr, where a trace shows the name among the system calls. */
  async steps() {
    const ids = Array.from({ length: 20 }, (_, i) => `s${i}`);
    await Promise.all(ids.map((id) => acquire(id)));
    for (const [step, work] of Object.entries({
      plain: () => append("s0", 0, ["x"]),
      synced: () => append("s0", 1, ["x"], { sync: true }),
      plainAgain: () => append("s0", 2, ["x"]),
      together: () => Promise.all(ids.slice(1).map((id, i) => append(id, 0, ["x"], { sync: i > 0 }))),
      post: () => store.post("s0", { id: "e1", text: "x" }),
      end() {},
    })) {
      writeSync(2, `step ${step}\n`);
      await work();
    }
  },

  async unprivileged() {
    // Root may write anything. The driver is loaded first, as the other user may not be able to read it.
    await sqliteStore({ path: ":memory:" }).describe("s");
    if (process.getuid() === 0) process.setuid(65534);
    return outcome(acquire("new"));
  },

  /** Keeps the file open, and stays inside a read from the first message to the second. */
  async reader() {
    const db = new Sqlite(path);
    const count = db.prepare("SELECT count(*) FROM sessions");
    for (const sql of ["", "BEGIN", "COMMIT"]) {
      db.exec(sql);
      process.send(count.get());
      await once(process, "message");
    }
  },

  /** Dies when some of the session's blobs have gone, and some have not. */
  async dieDeleting() {
    const blobs = new Sqlite(path).prepare("SELECT count(*) FROM session_blobs").pluck();
    const before = blobs.get();
    void store.delete("s", "a");
    while (blobs.get() === before) await new Promise(setImmediate);
    process.kill(process.pid, "SIGKILL");
  },

  /** Runs on a disk of 2 MB, whose last bytes another file takes. */
  async deleteWhenFull() {
    await acquire("s");
    await append("s", 0, Array(300).fill("SECRET".repeat(300)), { release: true });
    new Sqlite(path).exec("PRAGMA wal_checkpoint(TRUNCATE)").close();
    await acquire("other");
    await append("other", 0, ["x".repeat(50_000)]);
    new Sqlite(path).exec("PRAGMA wal_checkpoint").close();
    await append("other", 1, ["x"]);
    try {
      writeFileSync(`${path}.ballast`, Buffer.alloc(2 ** 21));
    } catch {}
    await acquire("s");
    const isDeleted = await store.delete("s", name, { text: "gone", keepMs: 1000 });
    const hasText = ["", "-wal"].some((suffix) => readFileSync(path + suffix).includes("SECRET"));
    return { isDeleted, hasText, afterwards: await outcome(append("other", 2, ["x".repeat(10_000)])) };
  },

  /** Runs on a disk of 12 MB, which the sessions themselves fill. */
  async outgrow() {
    const add = async (id) => {
      await acquire(id);
      return outcome(append(id, 0, ["x".repeat(20_000)], { release: true }));
    };
    let [count, refusal] = [0, "ok"];
    while (refusal === "ok") refusal = await add(`s${count++}`);
    // Runs that go on failing must not use up the room that a delete needs.
    for (let more = 0; more < 300; more++) await add(`more${more}`);
    for (const id of ["s0", "s1", "s2", "s3"]) {
      await acquire(id);
      await store.delete(id, name, { text: "gone", keepMs: 1000 });
    }
    return { refusal, afterwards: await add("new") };
  },

  /** Runs on a disk of 2 MB. */
  async fill() {
    const big = "x".repeat(350_000);
    await Promise.all([acquire("big"), acquire("small")]);
    writeFileSync(`${path}.ballast`, big.repeat(5));
    const whenFull = await Promise.all([append("big", 0, ["first", big]), append("small", 0, ["first"])].map(outcome));
    const pages = await Promise.all(["big", "small"].map((id) => store.read(id, 0, { count: 9, bytes: 99 })));
    const kept = pages.map(({ records }) => records);
    rmSync(`${path}.ballast`);
    return { whenFull, kept, withRoom: await outcome(append("big", 0, ["first", big])) };
  },
};

console.log(JSON.stringify((await scenarios[scenario]()) ?? null));
await store.close();

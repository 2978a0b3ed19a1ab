// One measurement in one fresh process. Started by driver.js; prints JSON lines.
import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep, setImmediate as yieldLoop } from "node:timers/promises";
import { peers } from "./peers.js";

const WARM_MS = 2000;
const MEASURE_MS = 1000;
const job = JSON.parse(process.argv[2]);
const peer = peers[job.peer];
const say = (message) => writeSync(1, `@${JSON.stringify(message)}\n`);
const cpuMs = () => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
};
const peakRssMb = () => process.resourceUsage().maxRSS / 1024;
const bytesWritten = () =>
  existsSync("/proc/self/io") ? Number(/wchar: (\d+)/.exec(readFileSync("/proc/self/io", "utf8"))[1]) : NaN;
async function timed(fn) {
  const cpu = cpuMs(),
    wall = performance.now();
  const value = await fn();
  return { wallMs: performance.now() - wall, cpuMs: cpuMs() - cpu, value };
}

const {
  value: { create },
  ...importTime
} = await timed(() => import(`./adapters/${peer.adapter}.js`));
const { payload, scriptedModel } = await import("./workload.js");

const open = (db, script, execute, approval = false) =>
  create({
    model: scriptedModel(script),
    execute,
    approval,
    maxTurns: script.turns + 5,
    dbPath: peer.durable ? join(job.dir, db) : undefined,
    options: peer.options ?? {},
  });

/** An agent whose run(count) starts that many sessions at once and checks every one. */
async function checked(db, script, reportProgress) {
  let calls = 0,
    sessions = 0;
  const agent = await open(db, script, async ({ i }) => {
    calls++;
    if (reportProgress && calls % 50 === 0) say({ toolCalls: calls, processCpuMs: cpuMs(), peakRssMb: peakRssMb() }); // in case a cap hits
    return payload(i);
  });
  async function run(count = 1) {
    const answers = await Promise.all(Array.from({ length: count }, () => agent.run(`session-${sessions++}`)));
    for (const answer of answers) assert.equal(answer, `done ${script.turns}`);
    assert.equal(calls, sessions * script.turns, "tool executions");
  }
  return { agent, run };
}
async function repeatFor(ms, fn) {
  let count = 0;
  for (const end = performance.now() + ms; count === 0 || performance.now() < end; count++) {
    await fn();
    await yieldLoop();
  }
  return count;
}

const tasks = {
  import: () => ({ ...importTime, peakRssMb: peakRssMb() }),

  async turns({ turns }) {
    await repeatFor(WARM_MS, (await checked("warm.db", { turns: 10 })).run);
    // One session alone in size.db gives the bytes; if it is short, more sessions give the time.
    const first = await checked("size.db", { turns }, turns >= 1000 && peer.adapter !== "floor");
    const before = bytesWritten();
    let time = await timed(() => first.run().then(() => 1));
    const writtenBytes = peer.durable ? bytesWritten() - before : undefined;
    if (time.wallMs < MEASURE_MS) {
      const more = await checked("more.db", { turns });
      time = await timed(() => repeatFor(MEASURE_MS, more.run));
    }
    const perTurn = 1000 / (time.value * turns);
    return {
      wallUs: time.wallMs * perTurn,
      cpuUs: time.cpuMs * perTurn,
      sessions: time.value,
      writtenBytes,
      peakRssMb: peakRssMb(),
      synchronous: peer.durable ? await first.agent.synchronous?.() : undefined,
    };
  },

  async concurrent({ sessions }) {
    const { run } = await checked("size.db", { turns: 5, latencyMs: 20 }, true);
    await run();
    return { ...(await timed(() => run(sessions))), peakRssMb: peakRssMb() };
  },

  /** Resuming a stored session, against only reading and parsing its rows. They take turns. */
  async resume({ turns }) {
    const { agent, run } = await checked("size.db", { turns });
    await run();
    const { default: Database } = await import("better-sqlite3");
    const rows = new Database(join(job.dir, "size.db")).prepare("SELECT record FROM step_updates").pluck();
    const [resumes, reads] = [[], []];
    for (let round = 0; round < 11; round++) {
      resumes.push((await timed(async () => assert.equal(await agent.recover("session-0"), `done ${turns}`))).wallMs);
      reads.push((await timed(() => rows.all().map((row) => JSON.parse(row)))).wallMs);
    }
    const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];
    return { resumeMs: median(resumes), readMs: median(reads) };
  },

  /** Later prompts of one chat against earlier ones. No context window is known, so it is never compacted. */
  async chat({ prompts }) {
    let replies = 0;
    const model = async () => ({ calls: [], text: `reply ${++replies}` });
    const chatIn = (db) =>
      create({ model, execute: assert.fail, maxTurns: 1, dbPath: join(job.dir, db), options: peer.options });
    const talk = async (agent, id, times) => {
      for (let left = times; left > 0; left--) assert.equal(await agent.run(id), `reply ${replies}`);
    };
    const warm = await chatIn("warm.db");
    await repeatFor(WARM_MS, () => talk(warm, `chat-${replies}`, 100));

    // A chat of each length, and each gives the 100 prompts around it. They take turns, so drift falls on both alike.
    const agent = await chatIn("size.db");
    const chats = { early: prompts / 10, late: prompts };
    const spent = { early: 0, late: 0 };
    for (let round = 0; round < 3; round++) {
      for (const [name, length] of Object.entries(chats)) await talk(agent, `${name}-${round}`, length - 50);
      for (let turn = 0; turn < 10; turn++)
        for (const name of Object.keys(chats))
          spent[name] += (await timed(() => talk(agent, `${name}-${round}`, 10))).cpuMs;
    }
    return { earlyUs: (spent.early * 1000) / 300, lateUs: (spent.late * 1000) / 300 };
  },

  async stress({ scenario, action }) {
    const batch = scenario === "batch" ? 3 : 1;
    const agent = await open(
      "stress.db",
      { turns: 1, batch },
      async ({ i }) => {
        const victim = action === "run" && i === batch;
        if (victim && batch > 1) await sleep(500); // ample time to save the two finished results
        appendFileSync(join(job.dir, "ledger"), `${i}\n`);
        if (victim) {
          say({ killMe: true });
          await sleep(60_000);
        }
        if (action === "approve") await sleep(100);
        return payload(i);
      },
      scenario === "approval",
    );
    if (job.barrier) {
      say({ ready: true });
      await once(process.stdin, "data");
    }
    const startedAt = Date.now();
    const answer = await agent[action]("session");
    await sleep(200); // let writes that trail the answer land
    return { answer, startedAt };
  },
};

try {
  say(await tasks[job.task](job));
} catch (error) {
  say({ error: `${error.id ?? error.code ?? error.name}: ${error.message}`.slice(0, 300) });
}
process.exit(0);

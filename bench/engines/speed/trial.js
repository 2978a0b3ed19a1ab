// One measurement of one engine, in a fresh process.
import assert from "node:assert/strict";
import { ask, job } from "../parent.js";

const { launch } = await import(`./${job.engine}.js`);
const profiler = job.profile && (await import("./profiler.js"));

let effects = 0;
/** The side effect is only a count, so that all of the cost is the engine's. */
async function effect(i) {
  return Buffer.alloc(job.bytes, `${i}:${effects++} lorem ipsum `).toString("latin1");
}
const sumTo = (steps) => (steps * (steps + 1)) / 2;
const total = ({ user, system }) => user + system;

/** The parent reads the server's counters just before and just after. */
async function measure(work) {
  await ask("begin");
  await profiler?.start();
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  await work();
  const wallUs = (performance.now() - start) * 1000;
  const spent = { wallUs, cpuUs: total(process.cpuUsage(cpu)), processCpuUs: total(process.cpuUsage()) };
  await profiler?.stop(job.profile);
  await ask("end");
  return spent;
}

const tasks = {
  async steps({ url, atOnce, steps, warmRounds, rounds }) {
    const engine = await launch({ url, effect });
    let started = 0;
    const runOne = async () => assert.equal(await engine.run(`run-${started++}`, steps), sumTo(steps));
    async function repeat(times) {
      for (let round = 0; round < times; round++) await Promise.all(Array.from({ length: atOnce }, runOne));
    }
    await repeat(warmRounds);
    const spent = await measure(() => repeat(rounds));
    assert.equal(effects, started * steps, "each step's effect happens once");
    return spent;
  },

  async crash({ url, steps }) {
    const engine = await launch({ url, effect, lastStep: () => ask("kill") });
    await engine.run("long", steps);
  },

  async recover({ url, steps }) {
    let lastSteps = 0;
    const spent = await measure(async () => {
      const engine = await launch({ url, effect, lastStep: async () => ++lastSteps });
      assert.equal(await engine.recovered("long"), sumTo(steps));
    });
    assert.deepEqual({ effects, lastSteps }, { effects: 0, lastSteps: 1 }, "only the interrupted step runs again");
    return spent;
  },
};

await ask("finish", await tasks[job.task](job));

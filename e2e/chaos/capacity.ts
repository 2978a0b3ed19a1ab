// Measures one worker, and Redis's memory: pnpm --filter @nonoka/e2e capacity
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { defineAgent, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { redisStore } from "@nonoka/store-redis";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { runQueue, startWorker } from "@nonoka/worker-bullmq";
import { z } from "zod";
import { startRedis } from "../../packages/store-redis/test/redis-server.js";

const SESSIONS = 2000;
const text = (length: number): string => "x".repeat(length);
const act = tool({ name: "act", description: "", parameters: z.object({ turn: z.number() }), run: () => text(200) });
const agent = defineAgent({ name: "bench", model: "scripted/demo", tools: [act], maxTurns: null });

/** Sessions of a 100-byte prompt, `toolTurns` calls that each return 200 bytes, and a 100-byte answer. */
async function measure(toolTurns: number, aof: boolean): Promise<Record<string, number | string>> {
  const redis = await startRedis({ aof });
  const { url } = redis;
  const queue = runQueue({ url });
  const usedMemory = async (): Promise<number> => {
    const info = String(await redis.command("INFO", "memory"));
    const figure = (name: string): number => Number(new RegExp(`^${name}:(\\d+)`, "m").exec(info)?.[1]);
    return figure("used_memory") - figure("mem_clients_normal") - figure("mem_aof_buffer");
  };
  try {
    const before = await usedMemory();
    for (let index = 0; index < SESSIONS; index++) await queue.start(agent.name, { prompt: text(100) });
    const replies = [...Array.from({ length: toolTurns }, (_, turn) => calls("act", { turn })), text(100)];
    let completed = 0;
    const runner = new Runner({
      providers: [scriptedModel(byTurn(replies))],
      checkpoint: redisStore({ url, assumeDurable: !aof }),
      hooks: { onSessionEnd: ({ status }) => void (status === "completed" && completed++) },
    });
    const [began, cpuBefore] = [performance.now(), process.cpuUsage()];
    const worker = await startWorker({ url, runner, agents: [agent] });
    const signal = AbortSignal.timeout(300_000);
    while (completed < SESSIONS) await sleep(10, undefined, { signal });
    const seconds = (performance.now() - began) / 1000;
    const { user, system } = process.cpuUsage(cpuBefore);
    await worker.close();
    return {
      toolTurns,
      persistence: aof ? "fsync always" : "none",
      "sessions/s": Math.round(SESSIONS / seconds),
      "worker CPU ms/session": Number(((user + system) / 1000 / SESSIONS).toFixed(1)),
      "Redis bytes/session": Math.round(((await usedMemory()) - before) / SESSIONS),
    };
  } finally {
    await queue.close();
    await redis.stop();
  }
}

console.log(
  `${SESSIONS} sessions a row, one worker, a scripted model, ${availableParallelism()} cores, Node ${process.version}`,
);
const rows = [];
for (const aof of [true, false]) for (const toolTurns of [0, 3, 20]) rows.push(await measure(toolTurns, aof));
console.table(rows);

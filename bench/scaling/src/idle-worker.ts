// A worker with default settings, in a process of its own. It reports what it costs with nothing due, and then stays.
import { setTimeout as sleep } from "node:timers/promises";
import { Runner } from "@nonoka/runtime";
import { cpuMicroseconds } from "./harness.js";
import { openStore, sleeper } from "./waiting-flow.js";

/** Long enough for one look for interrupted sessions. */
const IDLE_SECONDS = 15;

const runner = new Runner({ checkpoint: openStore(String(process.argv[2])) });
runner.work({ workflows: [sleeper] });
await sleep(2000);
const cpuPerSecond = (await cpuMicroseconds(() => sleep(IDLE_SECONDS * 1000))) / IDLE_SECONDS;
globalThis.gc?.();
process.send?.({ cpuPerSecond, heapMb: process.memoryUsage().heapUsed / 1e6 });

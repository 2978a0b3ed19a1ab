// Unlike --cpu-prof, this leaves out the imports and the warm-up.
import { writeFileSync } from "node:fs";
import { Session } from "node:inspector/promises";

const session = new Session();
session.connect();
await session.post("Profiler.enable");
await session.post("Profiler.setSamplingInterval", { interval: 250 });

export const start = () => session.post("Profiler.start");

export async function stop(path) {
  writeFileSync(path, JSON.stringify((await session.post("Profiler.stop")).profile));
}

// A trap is a file that names a point in the work on a scheduled time. The first worker to reach that point dies there.

import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The work on one time, in order. The first and the third are writes to the schedule's own session. */
const ACTS = ["claim", "creation", "release", "effect", "end"];
export const POINTS = ACTS.flatMap((act) => [`before ${act}`, `after ${act}`]);

const fileOf = (folder, point, schedule) => join(folder, `trap ${point} ${schedule}`);

export function setTrap(folder, point, schedule) {
  writeFileSync(fileOf(folder, point, schedule), "");
}

/** Whether the process with this id is the one that the trap caught. */
export function hasCaught(folder, point, schedule, pid) {
  return existsSync(`${fileOf(folder, point, schedule)} caught ${pid}`);
}

export function reach(folder, point, schedule) {
  const file = fileOf(folder, point, schedule);
  try {
    // Only one process can win a rename.
    renameSync(file, `${file} caught ${process.pid}`);
  } catch (error) {
    if (error.code === "ENOENT") return;
    throw error;
  }
  process.kill(process.pid, "SIGKILL");
}

/** The same store, with a point on each side of the writes that matter. */
export function withTraps(folder, store) {
  async function append(sessionId, write) {
    const act = actOf(sessionId, write);
    const schedule = sessionId.replace(/^schedule:|@.*/g, "");
    if (act) reach(folder, `before ${act}`, schedule);
    const receipt = await store.append(sessionId, write);
    if (act) reach(folder, `after ${act}`, schedule);
    return receipt;
  }
  const bound = (value) => (typeof value === "function" ? value.bind(store) : value);
  return new Proxy(store, { get: (_, name) => (name === "append" ? append : bound(store[name])) });
}

function actOf(sessionId, { seq, records, release }) {
  if (records.length === 0) return undefined;
  if (sessionId.startsWith("schedule:")) return seq === 0 ? undefined : release ? "release" : "claim";
  if (seq === 0) return "creation";
  return records.some((line) => JSON.parse(line).type === "run_ended") ? "end" : undefined;
}

import { readFileSync, readlinkSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { digest } from "./digest.js";

let self: string | undefined;

/** Names this process as `pid:start time:place`. Two processes in one place can see whether the other is alive. */
export function thisHolder(): string {
  self ??= `${process.pid}:${statusOf(process.pid)?.startTime ?? ""}:${digest(place()).slice(0, 12)}`;
  return self;
}

/** True only if the process is known to be gone. One that is frozen, or out of sight, is not. */
export function isDead(holder: string | undefined): boolean {
  const [id, startTime, where] = holder?.split(":") ?? [];
  if (where !== thisHolder().split(":")[2]) return false;
  const pid = Number(id);
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ESRCH") return true;
  }
  // The pid is in use, but perhaps by a zombie or by a newer process.
  const status = statusOf(pid);
  return status !== undefined && (status.state === "Z" || status.startTime !== startTime);
}

/** The boot and the PID namespace. Where they cannot be told, a place that no other process shares. */
function place(): string {
  // A boot time that rounds differently in two processes only means waiting for the lease to expire.
  if (process.platform !== "linux") return `${hostname()} ${Math.round((Date.now() / 1000 - uptime()) / 600)}`;
  try {
    return `${readFileSync("/proc/sys/kernel/random/boot_id", "utf8")} ${readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    return crypto.randomUUID();
  }
}

function statusOf(pid: number): { state: string | undefined; startTime: string | undefined } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { state: fields[0], startTime: fields[19] };
  } catch {
    return undefined;
  }
}

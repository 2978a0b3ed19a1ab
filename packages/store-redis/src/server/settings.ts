import { messageOf } from "@nonoka/core/internal";
import type { Redis } from "ioredis";
import { addressOf } from "./clients.js";

/** The text of INFO, which is empty if the server denies it. */
export async function infoOf(node: Redis): Promise<string> {
  return (await unlessDenied(node.info())) ?? "";
}

export function infoField(info: string, name: string): string | undefined {
  return new RegExp(`^${name}:(.*)$`, "m").exec(info)?.[1];
}

/** Undefined if the command is unknown, renamed or forbidden. */
export async function unlessDenied<T>(reply: Promise<T>): Promise<T | undefined> {
  try {
    return await reply;
  } catch (error) {
    if (/^(ERR|NOPERM)/.test(messageOf(error))) return undefined;
    throw error;
  }
}

/** One finding, with its fix, for each setting by which the node can lose a write that it has acknowledged. */
export async function unsafeSettings(node: Redis, info: string): Promise<string[]> {
  // INFO gives most of it, and hosted servers that disable CONFIG still answer INFO.
  const findings = [...appendOnly(info), ...(await syncing(node)), ...eviction(info)];
  return findings.map((finding) => `Redis at ${addressOf(node)} ${finding}`);
}

function appendOnly(info: string): string[] {
  const enabled = infoField(info, "aof_enabled");
  if (enabled === undefined) return ["does not report its appendonly. Allow INFO, and make sure that it is yes."];
  if (enabled === "1") return [];
  return ["has appendonly off, so a crash loses all since its last snapshot. Set appendonly yes."];
}

async function syncing(node: Redis): Promise<string[]> {
  const [fsync, pausesOnRewrite] = await Promise.all([
    setting(node, "appendfsync"),
    setting(node, "no-appendfsync-on-rewrite"),
  ]);
  if (fsync === undefined) {
    return ["has CONFIG disabled, so its appendfsync could not be checked. Make sure that it is always."];
  }
  const risk = "so a power cut loses its last writes";
  return [
    ...(fsync === "always" ? [] : [`has appendfsync ${fsync}, ${risk}. Set appendfsync always.`]),
    ...(pausesOnRewrite === "yes" ? [`stops syncing while it saves, ${risk}. Set no-appendfsync-on-rewrite no.`] : []),
  ];
}

function eviction(info: string): string[] {
  const policy = infoField(info, "maxmemory_policy");
  if (policy === undefined) return ["does not report its maxmemory-policy. Make sure that it is noeviction."];
  if (policy === "noeviction" || infoField(info, "maxmemory") === "0") return [];
  const victims = policy.startsWith("volatile") ? "finished sessions and tombstones before their time" : "any session";
  return [`has maxmemory-policy ${policy}, so when full it can evict ${victims}. Set maxmemory-policy noeviction.`];
}

async function setting(node: Redis, name: string): Promise<unknown> {
  // The reply is a name and a value, as a list or as a map, depending on the client's protocol.
  return Object.values((await unlessDenied(node.config("GET", name))) ?? []).at(-1);
}

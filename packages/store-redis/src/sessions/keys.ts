import type { Connection } from "../server/connection.js";
import { encodeName } from "../server/names.js";

/** The KEYS of every session script: see session-lua.ts. */
export function sessionKeys({ prefix }: Connection, id: string): string[] {
  const slot = `${prefix}{session:${encodeName(id)}}`;
  return ["state", "journal", "inbox", "posts", "tombstone", "blobs", "staged"].map((name) => `${slot}:${name}`);
}

export function stateKey(redis: Connection, id: string): string {
  return sessionKeys(redis, id)[0] as string;
}

export function indexKey({ prefix }: Connection, name: string): string {
  return `${prefix}{index}:${name}`;
}

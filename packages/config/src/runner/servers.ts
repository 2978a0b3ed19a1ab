import type { Place } from "../file/place.js";
import type { Project } from "../project.js";
import type { ServerSpec } from "../schema/runner.js";

/** What `runQueue` and `startWorker` need to find the queue. */
export interface QueueEntry {
  url: string;
  /** Present if the queue is on Postgres. */
  schema?: string;
}

export const DEFAULT_SCHEMA = "nonoka";

export function isPostgres(url: string): boolean {
  return /^postgres(ql)?:/i.test(url);
}

export function postgresOptions({ prefix, ...options }: ServerSpec, place: Place): Omit<ServerSpec, "prefix"> {
  if (prefix !== undefined) throw place.at("prefix").error(`Only Redis has a prefix. For Postgres, write "schema".`);
  return options;
}

export function redisOptions({ schema, ...options }: ServerSpec, place: Place): Omit<ServerSpec, "schema"> {
  if (schema !== undefined) throw place.at("schema").error(`Only Postgres has a schema. For Redis, write "prefix".`);
  return options;
}

/** On Postgres its schema is named after the store's, so that two projects in one database never share jobs. */
export function queueOf({ spec, place }: Project): QueueEntry | undefined {
  if (spec.queue) place.at("queue").requireVariables();
  const { checkpoint } = spec.runner;
  const store = "url" in checkpoint ? checkpoint : undefined;
  if (!spec.queue || store?.schema) place.at("runner", "checkpoint").requireVariables();
  const url = spec.queue ?? store?.url;
  if (url === undefined) return undefined;
  return isPostgres(url) ? { url, schema: `${store?.schema ?? DEFAULT_SCHEMA}_queue` } : { url };
}

import type { Project } from "../project.js";
import { DEFAULT_SCHEMA, isPostgres, queueOf } from "./servers.js";

/** A schema in which Nonoka keeps tables. */
export interface PostgresSchema {
  /** The key of the file that it serves. */
  part: "checkpoint" | "memory" | "queue";
  url: string;
  schema: string;
}

export function postgresSchemas(project: Project): PostgresSchema[] {
  const found: PostgresSchema[] = [];
  for (const part of ["checkpoint", "memory"] as const) {
    const store = project.spec.runner[part];
    project.place.at("runner", part).requireVariables();
    if (store && "url" in store && isPostgres(store.url))
      found.push({ part, url: store.url, schema: store.schema ?? DEFAULT_SCHEMA });
  }
  const queue = queueOf(project);
  if (queue?.schema) found.push({ part: "queue", url: queue.url, schema: queue.schema });
  return found;
}

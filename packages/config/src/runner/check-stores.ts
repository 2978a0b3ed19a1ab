import type { Config } from "../config.js";
import type { Place } from "../file/place.js";
import { need } from "../modules/packages.js";
import type { Project } from "../project.js";
import type { ServerSpec } from "../schema/runner.js";
import { isPostgres } from "./servers.js";
import { isInMemory } from "./stores.js";

export async function checkStores(config: Config, { spec, place, warn }: Project): Promise<void> {
  const { checkpoint, memory } = spec.runner;
  const at = place.at("runner", "checkpoint");
  const runner = await config.runner.build();
  try {
    await at.blame(() => runner.listSessions({ limit: 1 }));
    if (memory && "url" in memory)
      await place.at("runner", "memory").blame(() => runner.memory?.list("-", { limit: 1 }));
  } finally {
    await runner.close();
  }
  if (isInMemory(checkpoint))
    warn(at.error("Sessions are lost when the process ends. Use sqlite to keep them.").message);

  place.at("queue").requireVariables();
  // The store has checked its primaries. This adds a cluster's replicas, a read-only Postgres, and a queue's own server.
  const store = "url" in checkpoint ? checkpoint : undefined;
  const findings = store ? await findingsOf(store, at) : [];
  if (spec.queue && spec.queue !== store?.url)
    findings.push(...(await findingsOf({ url: spec.queue }, place.at("queue"))));
  for (const finding of findings) warn(finding);
}

/** The settings by which a server can lose writes. */
async function findingsOf({ url, schema, timeoutMs, assumeDurable }: ServerSpec, place: Place): Promise<string[]> {
  if (isPostgres(url)) {
    const { checkPostgres } = await need("@nonoka/store-postgres", place);
    const findings = await place.blame(() => checkPostgres({ url, schema, timeoutMs }));
    return assumeDurable ? [] : findings;
  }
  if (assumeDurable) return [];
  const { checkRedis } = await need("@nonoka/store-redis", place);
  return place.blame(() => checkRedis({ url }));
}

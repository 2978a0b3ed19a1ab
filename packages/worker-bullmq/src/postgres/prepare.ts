import type { QueueAddress } from "../address.js";
import { missingPrivilege } from "./errors.js";
import { assertOwnSession } from "./pooler.js";
import { assertRole, grant, isCurrent, lacksPrivilege, migrate, versionOf } from "./schema.js";
import { withClients } from "./sockets.js";

const MIGRATION_MS = 120_000;

/** Checks that the queue can work at this address, and makes or upgrades its tables. */
export function prepare(address: QueueAddress): Promise<void> {
  const { where, schema } = address;
  return withClients(address, async (connect) => {
    const client = await connect();
    await assertOwnSession(address, client, connect);
    if (!isCurrent(await address.within(versionOf(client, schema))))
      await address.within(migrate(client, schema), MIGRATION_MS);
    if (await address.within(lacksPrivilege(client, schema))) throw missingPrivilege(where, schema);
  });
}

/** For `migrateQueue`. It keeps nothing on its connection, so it works behind any pooler. */
export function migrateAndGrant(
  address: QueueAddress,
  grantTo: string | undefined,
): Promise<{ from: number; to: number }> {
  const { schema } = address;
  return withClients(address, async (connect) => {
    const client = await connect();
    if (grantTo !== undefined) await address.within(assertRole(client, grantTo));
    const from = await address.within(versionOf(client, schema));
    const to = isCurrent(from) ? from : await address.within(migrate(client, schema), MIGRATION_MS);
    if (grantTo !== undefined) await address.within(grant(client, schema, grantTo), MIGRATION_MS);
    return { from, to };
  });
}

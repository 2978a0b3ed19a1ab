import { connect } from "node:net";
import type { PoolClient } from "pg";

const CANCEL_REQUEST = 80_877_102;
const PATIENCE_MS = 1000;

/**
 * Asks the server to stop the connection's statement. To close the connection is not enough: a process that waits for a
 * lock does not notice, and such processes would pile up. `pg` has no public way to do this. It never rejects.
 */
export function cancelStatement(client: PoolClient): Promise<void> {
  const { host, port, processID, secretKey } = client as PoolClient & { processID: number; secretKey: number };
  const request = Buffer.alloc(16);
  for (const [index, value] of [request.length, CANCEL_REQUEST, processID, secretKey].entries())
    request.writeInt32BE(value, index * 4);
  return new Promise((resolve) => {
    const socket = host.startsWith("/") ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
    socket.setTimeout(PATIENCE_MS, () => socket.destroy());
    socket.on("error", () => {}).on("close", () => resolve());
    socket.resume().write(request);
  });
}

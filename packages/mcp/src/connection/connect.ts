import { messageOf } from "@nonoka/core/internal";
import { Connection } from "./connection.js";
import { untilAborted } from "./deadline.js";
import type { Endpoint } from "./endpoint.js";
import { NotDelivered, Unauthorized } from "./failures.js";

export const START_TIMEOUT_MS = 60_000;
/** How a server that speaks only SSE answers a Streamable HTTP handshake. */
const SSE_ONLY_STATUSES: readonly unknown[] = [400, 404, 405];

/** Opens a session and runs `prepare` on it, within the start timeout. A failure leaves no process behind. */
export async function connect(
  endpoint: Endpoint,
  signal: AbortSignal,
  prepare: (connection: Connection) => Promise<void>,
): Promise<Connection> {
  signal.throwIfAborted();
  const { startTimeoutMs = START_TIMEOUT_MS } = endpoint.config;
  const connection = new Connection(endpoint);
  const timer = setTimeout(
    () => connection.lose(`it was not ready within ${startTimeoutMs} ms (startTimeoutMs)`),
    startTimeoutMs,
  );
  try {
    await untilAborted(
      signal,
      untilAborted(
        connection.lost,
        connection.open().then(() => prepare(connection)),
      ),
    );
    return connection;
  } catch (error) {
    await connection.close(messageOf(error));
    const maySpeakSse = error instanceof NotDelivered && SSE_ONLY_STATUSES.includes(error.status);
    if (!maySpeakSse || !endpoint.credentials || endpoint.config.type) throw connection.refusal ?? error;
    return await connect({ ...endpoint, config: { ...endpoint.config, type: "sse" } }, signal, prepare).catch(
      (second) => {
        if (second instanceof Unauthorized) throw second;
        throw new Error(`${error.message}, and then ${messageOf(second)}`);
      },
    );
  } finally {
    clearTimeout(timer);
  }
}

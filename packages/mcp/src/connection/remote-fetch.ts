import { isObject, messageOf } from "@nonoka/core/internal";
import type { Credentials, Presented } from "../auth/credentials.js";
import type { FetchLike, RequestId } from "../sdk.js";
import { exactResponse } from "./exact-numbers.js";
import { NotDelivered, Unauthorized } from "./failures.js";
import type { Outbox } from "./outbox.js";

const SHOWN_BODY_LENGTH = 300;
const FIRST_STREAM_DELAY_MS = 1000;
const MAX_STREAM_DELAY_MS = 30_000;
/** Failures before a connection is made, or its TLS handshake is over. */
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/;
/** The transport's own, which no setting replaces. */
const PROTOCOL_HEADERS = ["accept", "content-type"];

export interface RemoteSession {
  credentials: Credentials;
  outbox: Outbox;
  /** A stream of events could not be opened. The SDK does not pass on why. */
  onStreamRefused(refusal: Unauthorized): void;
}

/**
 * A `fetch` that adds the credentials, and throws `NotDelivered` when the server certainly did not act.
 * With `keepsStreams`, a refused stream waits for other credentials. The SDK would give it up after two tries.
 */
export function remoteFetch(session: RemoteSession, { keepsStreams = false } = {}): FetchLike {
  return async (url, init = {}) => {
    const isStream = (init.method ?? "GET") === "GET";
    for (let refusals = 0; ; refusals++) {
      try {
        // Only calls and pings renew a token again and again, since a gateway may refuse every stream.
        return await sendAuthorised(session, url, init, refusals === 0 && init.method !== "DELETE");
      } catch (error) {
        if (!isStream || !(error instanceof Unauthorized)) throw error;
        if (refusals === 0) session.onStreamRefused(error);
        if (!keepsStreams || !init.signal) throw error;
        const delayMs = Math.min(FIRST_STREAM_DELAY_MS * 2 ** refusals, MAX_STREAM_DELAY_MS);
        await session.credentials.waitForChange(delayMs, init.signal);
        init.signal.throwIfAborted();
      }
    }
  };
}

/** A request that is refused has had no effect, so it is sent once more if there are other credentials to try. */
async function sendAuthorised(
  session: RemoteSession,
  url: string | URL,
  init: RequestInit,
  mayRenew: boolean,
): Promise<Response> {
  const { credentials } = session;
  let presented = await credentials.current();
  let response = await send(session, url, init, presented);
  let detail = isRefusal(response) ? await detailOf(response) : "";
  const renewed = isRefusal(response) && mayRenew && (await credentials.renew(presented, response));
  if (renewed) {
    presented = renewed;
    response = await send(session, url, init, presented);
    detail = isRefusal(response) ? await detailOf(response) : "";
  }
  const { status } = response;
  if (isRefusal(response))
    throw await credentials.refused(presented, response, { wasRenewed: Boolean(renewed), detail });
  credentials.accepted();
  if (init.method !== "POST" || status < 400) return exactResponse(response);

  const message = `it answered HTTP ${status}${await detailOf(response)}`;
  // A 5xx proves nothing: a gateway may send one after the server has acted.
  if (status >= 500) throw new Error(message);
  throw new NotDelivered(message, {
    status,
    retryAfterMs: Number(response.headers.get("retry-after")) * 1000 || undefined,
  });
}

async function send(
  { outbox }: RemoteSession,
  url: string | URL,
  init: RequestInit,
  presented: Presented,
): Promise<Response> {
  const headers = new Headers(init.headers);
  for (const [name, value] of presented.headers) if (!PROTOCOL_HEADERS.includes(name)) headers.set(name, value);
  const id = requestIdOf(init);
  if (id !== undefined && !outbox.release(id)) throw new NotDelivered("it was given up before it could be sent");
  const response = await fetch(url, { ...init, headers }).catch((error: Error) => {
    const code = isObject(error.cause) ? String(error.cause.code) : "";
    if (NEVER_CONNECTED.test(code)) throw new NotDelivered(`${new URL(url).origin} cannot be reached (${code})`);
    throw error.cause ? new Error(`the connection failed (${messageOf(error.cause)})`) : error;
  });
  if (id !== undefined && isRefusal(response)) outbox.hold(id);
  return response;
}

function requestIdOf({ body }: RequestInit): RequestId | undefined {
  const message = typeof body === "string" ? JSON.parse(body) : {};
  return "method" in message ? message.id : undefined;
}

function isRefusal({ status }: Response): boolean {
  return status === 401 || status === 403;
}

/** A long body is left out whole, since a secret that was cut in two would not be recognised. */
async function detailOf(response: Response): Promise<string> {
  const body = await response.text().catch(() => "");
  return body && body.length <= SHOWN_BODY_LENGTH ? ` (${body.trim()})` : "";
}

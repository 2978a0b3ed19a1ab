import { messageOf } from "@nonoka/core/internal";
import { headersSchema } from "../config/server-config.js";
import { withinTime } from "../connection/deadline.js";
import type { OAuthContext } from "./oauth-context.js";

const HEADERS_TIMEOUT_MS = 30_000;

/** The server's `headers` setting, as it is at this moment. */
export async function configuredHeaders({ config: { headers = {} }, diagnostics }: OAuthContext): Promise<Headers> {
  const values = typeof headers === "function" ? await ask(headers) : headers;
  diagnostics.concealHeaders(values);
  return new Headers(values);
}

async function ask(headers: () => unknown): Promise<Record<string, string>> {
  const given = await withinTime(HEADERS_TIMEOUT_MS, Promise.resolve().then(headers)).catch((error) => {
    throw new Error(`its "headers" function failed: ${messageOf(error)}`);
  });
  const { data } = headersSchema.safeParse(given instanceof Headers ? Object.fromEntries(given) : given);
  if (data) return data;
  throw new Error(`its "headers" function must return an object whose values are each one line of ASCII text`);
}

import { isObject, own } from "@nonoka/core/internal";
import { OAUTH_SETTINGS } from "./oauth-config.js";
import { serverError } from "./server-config.js";

type Entry = Record<string, unknown>;

/** By their spelling in lower case, without underscores. */
const OUR_KEYS: Record<string, string> = {
  ...Object.fromEntries(OAUTH_SETTINGS.map((key) => [key.toLowerCase(), key])),
  scope: "scopes",
  granttype: "grant",
  redirecturl: "redirectUri",
  callbackport: "callbackPort",
  enabled: "enabled",
};
/** Nonoka names itself, and discovers these addresses. */
const NOT_NEEDED = ["clientname", "authorizationurl", "tokenurl", "registrationurl", "authservermetadataurl"];

/** The entry with its `oauth`, or with Cursor's `auth`, put in our words. */
export function withOurOAuth(server: string, entry: Entry): Entry {
  const isCursors = !("oauth" in entry) && isObject(entry.auth) && "CLIENT_ID" in entry.auth;
  const { [isCursors ? "auth" : "oauth"]: given, ...rest } = entry;
  if (given === undefined || !("url" in entry) || hasAuthorization(entry.headers)) return rest;
  return { ...rest, oauth: given === true ? {} : isObject(given) ? translate(server, given) : given };
}

function translate(server: string, given: Entry): Entry | false {
  const pairs = Object.entries(given).flatMap(([key, value]): [string, unknown][] => {
    const spelt = key.toLowerCase().replaceAll("_", "");
    if (value === null || value === "" || NOT_NEEDED.includes(spelt)) return [];
    const ours = own(OUR_KEYS, spelt);
    if (ours) return [[ours, ours === "scopes" ? [value].flat() : value]];
    throw serverError(
      server,
      `has the OAuth setting "${key}", which is not supported. Settings: ${OAUTH_SETTINGS.join(", ")}`,
    );
  });
  const { enabled = true, callbackPort, ...settings } = Object.fromEntries(pairs);
  if (String(enabled).toLowerCase() !== "true") return false;
  // Claude Code's spelling of the address, which is the one that the client was registered with.
  return callbackPort ? { redirectUri: `http://localhost:${callbackPort}/callback`, ...settings } : settings;
}

function hasAuthorization(headers: unknown): boolean {
  return isObject(headers) && Object.keys(headers).some((header) => header.toLowerCase() === "authorization");
}

import { Endpoint } from "@nonoka/core/provider";
import type { EndpointSpec } from "../schema/providers.js";

const ADDRESSES = { openai: "https://api.openai.com/v1", anthropic: "https://api.anthropic.com" };

/** A vendor's own server needs a key. Any other may not. */
export function findKeyFault(name: string, { type, baseUrl, apiKey, headers }: EndpointSpec): string | undefined {
  // An imported function is first called for a request.
  if (typeof apiKey === "object") return undefined;
  const envPrefix = type.toUpperCase();
  const vendor = { name, baseURL: ADDRESSES[type], envPrefix, options: [] };
  const endpoint = new Endpoint(vendor, { baseURL: baseUrl, apiKey, headers }, process.env);
  const [key] = endpoint.secrets();
  if (key || !endpoint.official || new Headers(headers).has("authorization")) return undefined;
  const missing = `Provider "${name}" has no API key.`;
  if (apiKey !== undefined) return `${missing} Its api_key is empty: fill it in, or set its variable.`;
  if (baseUrl !== undefined) return `${missing} Add api_key: "\${${envPrefix}_API_KEY}".`;
  return `${missing} Set ${envPrefix}_API_KEY, or use the model "scripted/demo", which needs none.`;
}

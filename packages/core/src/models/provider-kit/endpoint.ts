import { messageOf, NonokaError } from "../../errors/nonoka-error.js";
import { isObject, type JsonObject } from "../../json/json.js";
import type { Awaitable } from "../../tools/capability.js";
import { ModelError } from "../model-error.js";
import type { ModelCapabilities, ModelRequest } from "../model-provider.js";
import { idleTimeout, type ModelAttempt } from "./attempt.js";

/** The options that every provider of an HTTP protocol takes. */
export interface EndpointOptions {
  /** What `"name/model"` routes by. */
  name?: string | undefined;
  /** Another server that speaks the protocol. It gets `apiKey`, and never a key from the environment. */
  baseURL?: string | undefined;
  /** A function is called for each request, so it can give a token that expires. */
  apiKey?: string | (() => Awaitable<string>) | undefined;
  headers?: Readonly<Record<string, string>> | undefined;
  /** Fields for every request, in the vendor's spelling. Objects merge one level deep, and null removes a field. */
  extraBody?: JsonObject | undefined;
  /** How long the server may be silent. Default: fifteen minutes. */
  idleTimeoutMs?: number | undefined;
  /** Overrides what the provider assumes about a model. */
  capabilities?: ModelCapabilities | ((model: string) => ModelCapabilities | undefined) | undefined;
  fetch?: typeof fetch | undefined;
}

export interface Vendor {
  name: string;
  baseURL: string;
  /** Its variables are this plus `_API_KEY`, `_BASE_URL` and `_CUSTOM_HEADERS`. */
  envPrefix: string;
  /** The names of the provider's further options. */
  options: readonly string[];
}

type Environment = Readonly<Record<string, string | undefined>>;

const OPTIONS = ["name", "baseURL", "apiKey", "headers", "extraBody", "idleTimeoutMs", "capabilities", "fetch"];
const RESERVED_FIELDS = ["model", "messages", "input", "tools", "tool_choice", "stream"];

/**
 * Where a provider's requests go and what they carry. The one place that decides who gets which key.
 *
 * @example
 * ```ts
 * const acme = { name: "acme", baseURL: "https://api.acme.example/v1", envPrefix: "ACME", options: [] };
 * const { url, idleTimeoutMs } = new Endpoint(acme, { idleTimeoutMs: 60_000 }, process.env);
 * ```
 */
export class Endpoint {
  readonly name: string;
  readonly url: URL;
  /** Whether this is the vendor's own server. */
  readonly official: boolean;
  readonly idleTimeoutMs: number;
  readonly #options: EndpointOptions;
  readonly #prefix: string;
  readonly #env: Environment;

  constructor(vendor: Vendor, options: EndpointOptions, env: Environment) {
    checkOptions(vendor, options);
    const variable = `${vendor.envPrefix}_BASE_URL`;
    const address = options.baseURL ?? (env[variable]?.trim() || vendor.baseURL);
    this.name = options.name ?? vendor.name;
    this.url = parseAddress(address, options.baseURL === undefined ? variable : `The baseURL of "${this.name}"`);
    this.official = `.${this.url.host}`.endsWith(`.${new URL(vendor.baseURL).host}`);
    this.idleTimeoutMs = idleTimeout(options.idleTimeoutMs);
    this.#options = options;
    this.#prefix = vendor.envPrefix;
    this.#env = env;
  }

  /** Whether the address was an option, so that nothing from the environment may go there. */
  get isolated(): boolean {
    return this.#options.baseURL !== undefined;
  }

  secrets(): string[] {
    return [
      this.#key() ?? "",
      ...Object.values(this.#options.headers ?? {}).map((value) => value.replace(/^\w+ /, "")),
    ];
  }

  /** Options for the vendor's SDK. A null header is one that the SDK must not add by itself. */
  async credentials(attempt: ModelAttempt): Promise<{ apiKey: string; defaultHeaders: Record<string, string | null> }> {
    const { apiKey } = this.#options;
    const key = typeof apiKey === "function" ? await fetchKey(apiKey, attempt) : this.#key();
    const given = Object.fromEntries(new Headers(this.#options.headers));
    if (!key && this.official && !given.authorization) throw new ModelError("auth", this.#missingKey());
    if (key && /[^ -~]/.test(key)) {
      throw new ModelError("auth", "The API key has a line break or a character outside ASCII. Copy it again.");
    }
    const ambient = this.isolated ? this.#env[`${this.#prefix}_CUSTOM_HEADERS`]?.match(/^[^:\n]+(?=:)/gm) : undefined;
    return {
      // Given no key, an SDK goes looking for one.
      apiKey: key ?? "none",
      defaultHeaders: {
        ...Object.fromEntries((ambient ?? []).map((name) => [name.trim().toLowerCase(), null])),
        authorization: key ? `Bearer ${key}` : null,
        ...given,
      },
    };
  }

  /** What the provider assumes about a model, with the user's overrides. */
  capabilities(model: string, assumed: ModelCapabilities): ModelCapabilities {
    const { capabilities } = this.#options;
    return { ...assumed, ...(typeof capabilities === "function" ? capabilities(model) : capabilities) };
  }

  /** The body with the provider's `extraBody` merged in, and then the agent's `providerOptions`. */
  withExtraBody<Body extends object>(
    body: Body,
    { providerOptions = {} }: Pick<ModelRequest, "providerOptions"> = {},
  ): Body {
    const reserved = findReserved(providerOptions);
    if (reserved)
      throw new NonokaError(
        "invalid_agent",
        `Provider "${this.name}" sets "${reserved}" itself. Remove it from providerOptions.`,
      );
    const merged = { ...body };
    for (const [field, value] of [this.#options.extraBody ?? {}, providerOptions].flatMap(Object.entries)) {
      if (value === undefined) continue;
      const ours: unknown = Reflect.get(merged, field);
      Reflect.set(merged, field, isObject(ours) && isObject(value) ? { ...ours, ...value } : (value ?? undefined));
    }
    return merged;
  }

  #key(): string | undefined {
    const { apiKey } = this.#options;
    if (typeof apiKey === "function") return undefined;
    const ambient = this.isolated ? undefined : this.#env[`${this.#prefix}_API_KEY`];
    return (apiKey ?? ambient)?.trim() || undefined;
  }

  #missingKey(): string {
    const variable = `${this.#prefix}_API_KEY`;
    if (this.isolated) return `No API key. Pass apiKey, or remove baseURL so that ${variable} is used.`;
    if (this.#options.apiKey !== undefined) return `apiKey is empty. Fill it in, or remove it to use ${variable}.`;
    return `No API key. Set ${variable}, or pass apiKey.`;
  }
}

async function fetchKey(apiKey: () => Awaitable<string>, attempt: ModelAttempt): Promise<string> {
  attempt.alive();
  let key: unknown;
  try {
    key = await apiKey();
  } catch (cause) {
    throw new ModelError("auth", `The apiKey function threw: ${messageOf(cause)}`);
  }
  if (typeof key !== "string" || !key.trim())
    throw new ModelError("auth", "The apiKey function must give the key as text.");
  attempt.secrets.push(key.trim());
  return key.trim();
}

function findReserved(fields: JsonObject | undefined): string | undefined {
  return RESERVED_FIELDS.find((field) => fields?.[field] !== undefined);
}

function checkOptions(vendor: Vendor, options: EndpointOptions): void {
  const refuse = (fault: string): never => {
    throw new NonokaError("invalid_argument", `Provider "${options.name ?? vendor.name}" ${fault}.`);
  };
  // A misspelt baseURL would send the conversation to the vendor.
  const known = [...OPTIONS, ...vendor.options];
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown) refuse(`has an unknown option "${unknown}". Options: ${known.join(", ")}`);
  if (!["string", "function"].includes(typeof (options.apiKey ?? "")))
    refuse("needs its apiKey as a string or a function");
  const reserved = findReserved(options.extraBody);
  if (reserved) refuse(`sets "${reserved}" itself. Remove it from extraBody`);
  for (const [name, value] of Object.entries(options.headers ?? {})) {
    const valid = /^[\w!#$%&'*+.^`|~-]+$/.test(name) && typeof value === "string" && !/[^ -~]/.test(value.trim());
    if (!valid) refuse(`cannot send the header "${name}". It needs a plain name, and one line of ASCII as its value`);
  }
}

function parseAddress(address: string, subject: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new NonokaError(
    "invalid_argument",
    `${subject} must be an http:// or https:// address, with no user name or password in it.`,
  );
}

import { stripVTControlCharacters } from "node:util";
import { redact } from "@nonoka/core";
import { excerpt, redactKnown } from "@nonoka/core/internal";
import type { McpServerConfig } from "../config/server-config.js";
import { mapText } from "../map-text.js";

/** Far more is kept than is shown, since a secret that was cut in two would not be recognised. */
const KEPT_LINES = 200;
const KEPT_LINE_LENGTH = 16_384;
const SHOWN_LINES = 20;
const SHOWN_LINE_LENGTH = 500;
const SHOWN_SENTENCE_LENGTH = 4000;
/** Shorter values, such as "true" or a port, are hidden only under a telling name. */
const SHORTEST_SECRET = 8;
/** A function may give a new token for every request, for as long as a process runs. */
const KEPT_TOKENS = 200;

/** Words one server's errors: its name, its last output, and none of its secrets. */
export class Diagnostics {
  readonly #name: string;
  readonly #secrets: readonly string[];
  /** The one that was used longest ago comes first. */
  readonly #tokens = new Set<string>();
  /** The last of these is still being written. */
  #lines: string[] = [];
  #isFromEarlierProcess = false;

  constructor(name: string, config: McpServerConfig) {
    this.#name = name;
    this.#secrets = secretsOf(config);
  }

  /** Learns credentials as they come into use. */
  conceal(...tokens: (string | undefined)[]): void {
    for (const token of tokens) {
      if (!token || token.length < SHORTEST_SECRET) continue;
      this.#tokens.delete(token);
      this.#tokens.add(token);
    }
    for (const oldest of this.#tokens) {
      if (this.#tokens.size <= KEPT_TOKENS) break;
      this.#tokens.delete(oldest);
    }
  }

  /** Only headers with a telling name count, since another's value may be an id that results need. */
  concealHeaders(headers: Readonly<Record<string, string>>): void {
    for (const [name, value] of Object.entries(headers)) if (isTelling(name, value)) this.conceal(withoutScheme(value));
  }

  /** For a good result, in which all else must stay as it is. A server may echo the request that it got. */
  withoutTokens<T>(data: T): T {
    if (this.#tokens.size === 0) return data;
    const longestFirst = [...this.#tokens].sort((a, b) => b.length - a.length);
    const hide = (text: string): string =>
      longestFirst.reduce((rest, token) => rest.replaceAll(token, "[redacted]"), text);
    return mapText(data, hide) as T;
  }

  /** Takes stderr, and whatever on stdout is not a message. */
  record(text: string): void {
    const earlier = this.#isFromEarlierProcess ? [] : this.#lines;
    this.#isFromEarlierProcess = false;
    const added = ((earlier.pop() ?? "") + text).split("\n");
    this.#lines = [...earlier, ...added].slice(-KEPT_LINES).map((line) => line.slice(0, KEPT_LINE_LENGTH));
  }

  /** The old output stays until there is new, since calls that the old process lost may yet need it. */
  beginProcess(): void {
    this.#isFromEarlierProcess = true;
  }

  sentence(predicate: string): string {
    const text = `MCP server "${this.#name}" ${excerpt(this.clean(predicate), SHOWN_SENTENCE_LENGTH)}`;
    return text.endsWith(".") ? text : `${text}.`;
  }

  withOutput(predicate: string): string {
    const lines = this.clean(this.#lines.join("\n"))
      .split("\n")
      .filter((line) => line.trim());
    const shown = lines.slice(-SHOWN_LINES).map((line) => `\n  ${line.slice(0, SHOWN_LINE_LENGTH)}`);
    return this.sentence(predicate) + (shown.length > 0 ? ` Its last output:${shown.join("")}` : "");
  }

  /** Without secrets, and without anything that a terminal would act on. */
  clean(text: string): string {
    const plain = stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
    return redactKnown(plain, [...this.#secrets, ...this.#tokens]);
  }
}

function secretsOf(config: McpServerConfig): string[] {
  if ("command" in config) {
    const { args = [], env = {} } = config;
    // `--token value` and `--token=value`.
    const words = args.flatMap((arg) => arg.split(/=(.+)/s, 2));
    const flagged = words.filter((word, index) => isTelling(words[index - 1] ?? "", word));
    return [...flagged, ...secretValues(Object.entries(env))];
  }
  const { pathname, searchParams } = new URL(config.url);
  const fixed = typeof config.headers === "function" ? {} : (config.headers ?? {});
  const headers = Object.entries(fixed).map(([name, value]): [string, string] => [name, withoutScheme(value)]);
  const { clientSecret } = config.oauth || {};
  const client = clientSecret ? [clientSecret] : [];
  // Some hosts put the key in the path.
  return [...(pathname.match(/[^/]{20,}/g) ?? []), ...client, ...secretValues([...headers, ...searchParams])];
}

function withoutScheme(value: string): string {
  return value.replace(/^(Bearer|Basic|Token) +/i, "");
}

function secretValues(entries: [name: string, value: string][]): string[] {
  return entries
    .filter(([name, value]) => value.length >= SHORTEST_SECRET || isTelling(name, value))
    .flatMap(([, value]) => [value, JSON.stringify(value).slice(1, -1)]);
}

function isTelling(name: string, value: string): boolean {
  return Object.values(redact({ [name]: value }))[0] !== value;
}

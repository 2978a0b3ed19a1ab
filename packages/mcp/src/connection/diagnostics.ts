import { stripVTControlCharacters } from "node:util";
import { redact } from "@nonoka/core";
import { excerpt, redactKnown } from "@nonoka/core/internal";
import type { McpServerConfig } from "../config/server-config.js";

/** Far more is kept than is shown, since a secret that was cut in two would not be recognised. */
const KEPT_LINES = 200;
const KEPT_LINE_LENGTH = 16_384;
const SHOWN_LINES = 20;
const SHOWN_LINE_LENGTH = 500;
const SHOWN_SENTENCE_LENGTH = 4000;
/** Shorter values, such as "true" or a port, are hidden only under a telling name. */
const SHORTEST_SECRET = 8;

/** Words one server's errors: its name, its last output, and none of its secrets. */
export class Diagnostics {
  readonly #name: string;
  readonly #secrets: readonly string[];
  /** The last of these is still being written. */
  #lines: string[] = [];
  #isFromEarlierProcess = false;

  constructor(name: string, config: McpServerConfig) {
    this.#name = name;
    this.#secrets = secretsOf(config);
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
    return redactKnown(plain, this.#secrets);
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
  const headers = Object.entries(config.headers ?? {}).map(([name, value]): [string, string] => [
    name,
    value.replace(/^(Bearer|Basic|Token) +/i, ""),
  ]);
  // Some hosts put the key in the path.
  return [...(pathname.match(/[^/]{20,}/g) ?? []), ...secretValues([...headers, ...searchParams])];
}

function secretValues(entries: [name: string, value: string][]): string[] {
  return entries
    .filter(([name, value]) => value.length >= SHORTEST_SECRET || isTelling(name, value))
    .flatMap(([, value]) => [value, JSON.stringify(value).slice(1, -1)]);
}

function isTelling(name: string, value: string): boolean {
  return Object.values(redact({ [name]: value }))[0] !== value;
}

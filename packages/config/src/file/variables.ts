import { isObject, own } from "@nonoka/core/internal";
import type { KeyPath } from "./place.js";

const REFERENCE = /\$(\$?)\{((?:[^{}]|\{[^{}]*\})*)\}/g;
const NAME_AND_DEFAULT = /^\s*([A-Za-z_]\w*)\s*(?::-(.*))?$/s;
/** Shorter values, such as `1` or `true`, would match by accident all over a message. */
const MIN_CONCEALED_LENGTH = 6;

export type Environment = Readonly<Record<string, string | undefined>>;
type Fault = { problem: string; keys: KeyPath };

/** Fills variables into parsed values, so that no variable can change the file's structure. */
export class Variables {
  readonly #env: Environment | undefined;
  readonly #faults: Fault[] = [];
  readonly #used = new Map<string, string>();

  /** With no environment, the file is plain data. */
  constructor(env?: Environment) {
    this.#env = env;
  }

  fill(value: unknown, keys: KeyPath = []): unknown {
    const env = this.#env;
    if (!env) return value;
    if (Array.isArray(value)) return value.map((item, index) => this.fill(item, [...keys, index]));
    if (isObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.fill(item, [...keys, key])]));
    }
    return typeof value === "string" ? this.#expand(value, env, keys) : value;
  }

  /**
   * The first bad variable at, below or above these keys. One above counts because the file may have plain text where
   * the parsed value has a map, as `./tools.ts` stands for `{ import: ./tools.ts }`.
   */
  faultUnder(keys: KeyPath): Fault | undefined {
    return this.#faults.find((fault) => keys.every((key, index) => (fault.keys[index] ?? key) === key));
  }

  /** Any variable may be a secret, so messages show its name in place of its value. */
  conceal(text: string): string {
    const longestFirst = [...this.#used].sort(([a], [b]) => b.length - a.length);
    return longestFirst.reduce((result, [value, name]) => result.split(value).join(`\${${name}}`), text);
  }

  #expand(text: string, env: Environment, keys: KeyPath): string {
    return text.replace(REFERENCE, (whole, escaped: string, body: string) => {
      if (escaped) return whole.slice(1);
      const [, name, fallback] = NAME_AND_DEFAULT.exec(body) ?? [];
      const given = name && own(env, name);
      if (name && given && given.trim().length >= MIN_CONCEALED_LENGTH) this.#used.set(given.trim(), name);
      const chosen = given || (fallback === undefined ? given : this.#expand(fallback, env, keys));
      if (chosen !== undefined) return chosen;
      const problem = name
        ? `The variable ${name} is not set. Set it, or give it a default: \${${name}:-default}.`
        : `A variable is written \${NAME} or \${NAME:-default}. For the text "\${", write "$\${".`;
      this.#faults.push({ problem, keys });
      return whole;
    });
  }
}

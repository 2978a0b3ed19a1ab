import { isObject, own } from "@nonoka/core";
import type { KeyPath } from "./place.js";

const VARIABLE = /\$(\$?)\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;
/** Shorter values, such as `1` or `true`, would match by accident all over a message. */
const MIN_CONCEALED_LENGTH = 6;

export type Environment = Readonly<Record<string, string | undefined>>;
type Unset = { name: string; keys: KeyPath };

/** Fills variables into parsed values, so that no variable can change the file's structure. */
export class Variables {
  readonly #env: Environment | undefined;
  readonly #unset: Unset[] = [];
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
    if (typeof value !== "string") return value;
    return value.replace(VARIABLE, (whole, escaped: string, name: string, fallback: string | undefined) => {
      if (escaped) return whole.slice(1);
      const given = own(env, name);
      if (given && given.trim().length >= MIN_CONCEALED_LENGTH) this.#used.set(given.trim(), name);
      const chosen = given || (fallback ?? given);
      if (chosen === undefined) this.#unset.push({ name, keys });
      return chosen ?? whole;
    });
  }

  /** A place may lie inside a value that was written in short, so the shorter path decides. */
  unsetUnder(keys: KeyPath): Unset | undefined {
    return this.#unset.find((unset) => keys.every((key, index) => (unset.keys[index] ?? key) === key));
  }

  /** Any variable may be a secret, so messages show its name in place of its value. */
  conceal(text: string): string {
    const longestFirst = [...this.#used].sort(([a], [b]) => b.length - a.length);
    return longestFirst.reduce((result, [value, name]) => result.split(value).join(`\${${name}}`), text);
  }
}

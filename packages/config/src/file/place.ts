import { dirname, resolve } from "node:path";
import { NonokaError, redact } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { Variables } from "./variables.js";

export type KeyPath = readonly PropertyKey[];

export interface Source {
  readonly path: string;
  readonly variables: Variables;
  lineOf(keys: KeyPath): number | undefined;
}

/** A mistake that already says where it is, and so is never wrapped again. */
export class ConfigError extends NonokaError {
  constructor(file: string, line: number | undefined, problem: string) {
    super("invalid_config", `${file}${line ? `:${line}` : ""}: ${problem}`);
  }
}

/** For a file that could not be read or imported. An error that already has a code keeps it. */
export function asInvalidConfig(error: unknown): NonokaError {
  return error instanceof NonokaError ? error : new NonokaError("invalid_config", messageOf(error));
}

/** Where a value stands in a file, so that a mistake found at any later time can point there. */
export class Place {
  readonly #source: Source;
  readonly #keys: KeyPath;

  constructor(source: Source, keys: KeyPath = []) {
    this.#source = source;
    this.#keys = keys;
  }

  at(...keys: KeyPath): Place {
    return new Place(this.#source, [...this.#keys, ...keys]);
  }

  /** Paths are relative to the file that holds them. */
  resolve(path: string): string {
    return resolve(dirname(this.#source.path), path);
  }

  error(problem: string): ConfigError {
    const { path, variables } = this.#source;
    const name = this.#keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${redact(String(key))}`)).join("");
    const text = variables.conceal(problem);
    return new ConfigError(path, this.#source.lineOf(this.#keys), name ? `${name.replace(/^\./, "")}: ${text}` : text);
  }

  /** Runs `work`, and blames this place for whatever it throws. The cause is dropped, since it may hold a secret. */
  async blame<T>(work: () => T): Promise<Awaited<T>> {
    try {
      return await work();
    } catch (error) {
      throw error instanceof ConfigError ? error : this.error(redact(messageOf(error)));
    }
  }

  /** Called when a part is first used, so that an unset variable blocks only what needs it. */
  requireVariables(): void {
    const fault = this.#source.variables.faultUnder(this.#keys);
    if (fault) throw new Place(this.#source, fault.keys).error(fault.problem);
  }
}

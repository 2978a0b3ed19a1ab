import { InvalidArgumentError } from "commander";
import type { Action } from "../invocation/execute.js";

/** A command's code is loaded only when it runs, so that `--help` loads no other package. */
export type Lazy = <Options>(load: () => Promise<Action<Options>>) => (...given: unknown[]) => Promise<void>;

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function collectNamed(text: string, earlier?: string[]): string[] {
  return collect(named(text), earlier);
}

/** A shell turns an unset variable into an empty word, which must not come to mean nobody, or everyone. */
export function named(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError("It is empty. Give a name, or leave the option out.");
}

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

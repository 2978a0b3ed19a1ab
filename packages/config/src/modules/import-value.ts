import type { ToolSource } from "@nonoka/core";
import { isCapability, isObject } from "@nonoka/core/internal";
import type { Place } from "../file/place.js";
import { suggest } from "../file/suggest.js";
import type { Imported } from "../schema/values.js";
import type { Modules } from "./modules.js";

/** What an import must turn out to be. */
export interface Kind<T> {
  readonly description: string;
  is(value: unknown): value is T;
}

export function kind<T>(description: string, test: (value: unknown) => boolean): Kind<T> {
  return { description, is: (value): value is T => test(value) };
}

/** An object with at least one of these methods. */
export function withMethod<T>(noun: string, ...methods: string[]): Kind<T> {
  const description = `${noun}, with ${methods.length > 1 ? "any of " : ""}${methods.join(", ")}`;
  const has = (value: unknown): boolean => [value].flat().some((item) => typeof item === "function");
  return kind(description, (value) => isObject(value) && methods.some((method) => has(value[method])));
}

export function aFunction<T>(): Kind<T> {
  return kind("a function", (value) => typeof value === "function");
}

export function isToolSource(value: unknown): value is ToolSource {
  return isCapability(value) || (isObject(value) && typeof value.list === "function");
}

export function splitReference(reference: string): { specifier: string; name: string | undefined } {
  const [, specifier = reference, name] = /^(.+?)\s*:\s*([\p{L}\p{N}_$-]+)$/u.exec(reference) ?? [];
  return { specifier, name };
}

/**
 * The value that `module:export` names. A function that is not itself of the wanted kind is a factory, and a class is
 * constructed. Either is given the options.
 */
export async function importValue<T>(modules: Modules, spec: Imported, wanted: Kind<T>, place: Place): Promise<T> {
  place.requireVariables();
  const { specifier, name = "default" } = splitReference(spec.import);
  const exports = await modules.load(specifier, place);
  const exported = Object.hasOwn(exports, name) ? exports[name] : undefined;
  if (exported === undefined) {
    const fix = name === "default" ? `Name one, as in "${specifier}:NAME". ` : "";
    throw place.error(
      `${specifier} has no export "${name}". ${fix}${suggest(name, Object.keys(exports), "It exports")}`,
    );
  }
  const isFactory = typeof exported === "function" && (spec.options !== undefined || !wanted.is(exported));
  if (spec.options && !isFactory)
    throw place.error(`${spec.import} is not a function, so it takes no options. Remove them.`);
  const value = isFactory ? await place.blame(() => create(exported, spec.options ?? {})) : exported;
  if (wanted.is(value)) return value;
  throw place.error(`${spec.import} must ${isFactory ? "return" : "be"} ${wanted.description}.`);
}

export async function importAll<T>(
  modules: Modules,
  specs: readonly Imported[],
  wanted: Kind<T>,
  place: Place,
): Promise<T[]> {
  return Promise.all(specs.map((spec, index) => importValue(modules, spec, wanted, place.at(index))));
}

function create(factory: CallableFunction, options: object): unknown {
  const isClass = /^class\b/.test(Function.prototype.toString.call(factory));
  return isClass ? Reflect.construct(factory, [options]) : Reflect.apply(factory, undefined, [options]);
}

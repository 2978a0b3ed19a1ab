export type Json = string | number | boolean | null | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json | undefined };
export type JsonSchema = { readonly [keyword: string]: unknown };

/** The type of a tool's result once it has been journaled. */
export type AfterJson<T> = unknown extends T
  ? unknown
  : // biome-ignore lint/suspicious/noConfusingVoidType: a tool that returns nothing has the type void
    T extends undefined | void
    ? null
    : T extends string | number | boolean | null
      ? T
      : T extends bigint | symbol | Uint8Array | RegExp | ((...args: never[]) => unknown)
        ? string
        : T extends { toJSON(): infer Encoded }
          ? AfterJson<Encoded>
          : T extends ReadonlyMap<infer Key, infer Value>
            ? [AfterJson<Key>, AfterJson<Value>][]
            : T extends ReadonlySet<infer Item>
              ? AfterJson<Item>[]
              : T extends readonly unknown[]
                ? { -readonly [Index in keyof T]: AfterJson<T[Index]> }
                : { -readonly [Key in keyof T]: AfterJson<Exclude<T[Key], undefined>> | (T[Key] & undefined) };

/** Looks a key up without reaching the prototype, for keys that come from outside. */
export function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

import { isObject, MAX_TIMEOUT_MS, parseDuration } from "@nonoka/core/internal";
import { z } from "zod";
import { describeIssue } from "./parse.js";

type Camel<Key> = Key extends `${infer Head}_${infer Tail}` ? `${Head}${Capitalize<Camel<Tail>>}` : Key;
type CamelKeys<T> = { [Key in keyof T as Camel<Key>]: T[Key] };
type Section<Shape extends z.ZodRawShape> = z.ZodType<CamelKeys<z.output<z.ZodObject<Shape, z.core.$strict>>>>;

/** A map with fixed keys. They are snake_case in the file, and come out as the camelCase options of the API. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): Section<Shape>;
export function section(shape: z.ZodRawShape): z.ZodType {
  const camel = (key: string): string => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return z
    .strictObject(shape)
    .transform((value) => Object.fromEntries(Object.entries(value).map(([key, item]) => [camel(key), item])));
}

export function snakeCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** A union that picks its member by looking at the value, so that a mistake is explained against that member alone. */
export function choose<Schema extends z.ZodType>(pick: (value: unknown) => Schema): z.ZodType<z.output<Schema>> {
  return z.unknown().transform((value, ctx) => {
    const parsed = pick(value).safeParse(value, { error: describeIssue });
    if (parsed.success) return parsed.data;
    ctx.issues.push(...parsed.error.issues.map((issue) => ({ ...issue, input: value }) as z.core.$ZodRawIssue));
    return z.NEVER;
  });
}

/** Picks the member whose key the map has. */
export function byKey<Members extends Record<string, z.ZodType>>(
  members: Members,
): z.ZodType<z.output<Members[keyof Members]>> {
  const keys = Object.keys(members);
  const problem = `It must be a map with one of these keys: ${keys.join(", ")}.`;
  const none = z.never({ error: ({ input }) => (input === undefined || input === null ? undefined : problem) });
  return choose((value) => {
    const key = keys.find((candidate) => isObject(value) && candidate in value);
    return (key === undefined ? none : members[key]) as Members[keyof Members];
  });
}

/** Lets text stand for the map that `expand` makes of it. */
export function short<Schema extends z.ZodType>(
  expand: (text: string) => unknown,
  schema: Schema,
): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => (typeof value === "string" ? expand(value.trim()) : value), schema);
}

/** A list, or one plain value by itself. */
export function list<Schema extends z.ZodType>(item: Schema, least = 0): z.ZodType<z.output<Schema>[]> {
  return z.preprocess(
    (value) => (value === null ? [] : typeof value === "object" || value === undefined ? value : [value]),
    z.array(item).min(least),
  );
}

/** `true` for the defaults, `false` for off, or a map of settings. */
export function toggle<Schema extends z.ZodType>(settings: Schema): z.ZodType<z.output<Schema> | undefined> {
  const expand = (value: unknown): unknown => (value === true ? {} : value === false ? undefined : value);
  return z.preprocess((value) => expand(asFlag(value)), settings.optional());
}

/** A variable always gives text, so numbers and switches are also read from text. */
export function numeric<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  const isNumber = (value: unknown): boolean => typeof value === "string" && /^\s*-?\d+(\.\d+)?\s*$/.test(value);
  return z.preprocess((value) => (isNumber(value) ? Number(value) : value), schema);
}

/** One of a few fixed words, in any letter case. */
export function keyword<const Word extends string | boolean>(
  words: readonly Word[],
  problem?: string,
): z.ZodType<Word> {
  return z.preprocess((value) => asFlag(asKeyword(value)), z.literal(words, problem));
}

export function asKeyword(value: unknown): unknown {
  return typeof value === "string" ? value.trim().toLowerCase() : value;
}

export function asFlag(value: unknown): unknown {
  const word = asKeyword(value);
  return word === "true" ? true : word === "false" ? false : value;
}

/** A map that may be left out, or have all of its lines commented out. */
export function orEmpty<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => value ?? {}, schema).prefault({});
}

export const flag = z.preprocess(asFlag, z.boolean());
export const word = z.string().trim().min(1);
/** A port or a switch in `args` or `env` is seldom quoted. */
export const scalar = z.preprocess(
  (value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value),
  z.string(),
);
export const whole = numeric(z.int().min(0));
export const count = numeric(z.int().min(1));
export const duration = numeric(z.number().positive().max(MAX_TIMEOUT_MS));
export const delay = numeric(z.number().min(0).max(MAX_TIMEOUT_MS));
export const data = z.record(z.string(), z.json());
export const model = word.regex(/^[^/\s]+\/\S|\$\{/, `It must be "provider/model", such as "openai/gpt-5".`);
export const name = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u, `A name holds only letters, digits, "_", "-" and ".".`);

export const retry = section({
  max_retries: whole.optional(),
  initial_delay_ms: delay.optional(),
  max_delay_ms: delay.optional(),
});

export const execution = section({
  read_only: flag.optional(),
  idempotent: flag.optional(),
  exclusive: flag.optional(),
  mutates_workspace: flag.optional(),
  pagination: flag.optional(),
});

const EXPIRES_IN = `It must be a time with its unit, such as 90s, 48h, 3d or "1h 30m", above 0 and up to 100 years.`;

/** A bare number would be milliseconds, so `48` would reject a call before anyone had seen it. */
export const expiresIn = z.custom<string>(
  (value) => typeof value === "string" && Boolean(parseDuration(value)),
  EXPIRES_IN,
);

/** A switch, or a map that says who approves, and by when. */
export const needsApproval = choose((value) =>
  isObject(value) ? section({ by: word.optional(), reason: word.optional(), expires_in: expiresIn.optional() }) : flag,
);

/** `module:export`, with the options to call it with if it is a factory. */
export const importMap = section({ import: word, options: data.optional() });
export const imported = short((text) => ({ import: text }), importMap);
export type Imported = z.output<typeof imported>;

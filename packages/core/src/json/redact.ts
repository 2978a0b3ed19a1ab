import { HIDDEN, isSecretName, redactText } from "./redact-text.js";

/**
 * A copy of JSON data with credentials hidden: values under telling names, and what looks like a credential inside any text.
 * A secret with neither a telling name nor a known shape cannot be found.
 *
 * @example
 * ```ts
 * redact({ user: "ann", apiKey: "k-4f9a" }); // { user: "ann", apiKey: "[redacted]" }
 * ```
 */
export function redact<T>(value: T): T;
export function redact(value: unknown): unknown {
  if (typeof value === "string") return redactText(value);
  if (typeof value !== "object" || value === null) return value;
  // Headers and variables also come as [name, value] and as { name, value }.
  if (Array.isArray(value))
    return value.length === 2 && isSecretName(value[0]) ? [value[0], HIDDEN] : value.map(redact);
  const isPair = ("name" in value && isSecretName(value.name)) || ("key" in value && isSecretName(value.key));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      const isSecret = item && item !== true && (isSecretName(key) || (isPair && key === "value"));
      // A schema's `required: ["password", "email"]` lists names, and is no pair.
      if ((key === "required" || key === "enum") && Array.isArray(item)) return [key, item.map(redact)];
      return [/^\w{1,15}$/.test(key) ? key : redact(key), isSecret ? HIDDEN : redact(item)];
    }),
  );
}

/** As `redact`, and also hides these values, whatever their shape. The longest go first, since one may hold another. */
export function redactKnown(text: string, secrets: Iterable<string>): string {
  const longestFirst = [...secrets].sort((a, b) => b.length - a.length);
  return redact(longestFirst.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text));
}

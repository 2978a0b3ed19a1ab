import { messageOf } from "../errors/nonoka-error.js";
import { redact } from "./redact.js";

const MAX_ITEMS = 5_000_000;

/** What a tool's result is stored as, in place of an object that JSON would empty or choke on. Any other is given back. */
export function plainFormOf(value: object): unknown {
  if (value instanceof Uint8Array || value instanceof ArrayBuffer)
    return Buffer.from(new Uint8Array(value)).toString("base64");
  if (value instanceof Error) return fieldsOf(value);
  if ("toJSON" in value && typeof value.toJSON === "function") return value.toJSON();
  if (value instanceof RegExp) return String(value);
  if (Array.isArray(value)) return value;
  const kind = Object.getPrototypeOf(value)?.constructor?.name || "Object";
  // The keys of a stream or a socket are its machinery, which may hold credentials.
  if (isEmitter(value) || Symbol.asyncIterator in value) return `[${kind}]`;
  if (Symbol.iterator in value) return itemsOf(value as Iterable<unknown>);
  // A promise, a Response: what they hold is not in their keys.
  return kind !== "Object" && Object.keys(value).length === 0 ? `[${kind}]` : value;
}

/** An HTTP client's error holds its request, with the credentials, in objects below it, and its `toJSON` gives them too. */
function fieldsOf(error: Error): object {
  const { name, message, cause } = error;
  const plain = Object.entries(error).filter(([, value]) => typeof value !== "object" && typeof value !== "function");
  const isOpaque = typeof cause === "object" && cause !== null && !(cause instanceof Error);
  return { ...redact(Object.fromEntries(plain)), name, message, cause: isOpaque ? messageOf(cause) : cause };
}

function itemsOf(iterable: Iterable<unknown>): unknown[] {
  const items: unknown[] = [];
  for (const item of iterable)
    if (items.push(item) > MAX_ITEMS) throw new Error(`it yields more than ${MAX_ITEMS} items`);
  return items;
}

/** By its methods, since core also runs in a browser. */
function isEmitter(value: object): boolean {
  return ["on", "emit", "removeListener"].every((method) => typeof Reflect.get(value, method) === "function");
}

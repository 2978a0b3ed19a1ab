import { NonokaError } from "@nonoka/core";
import { Life, trackLives } from "./life.js";

/** Data that native code has to recognise, and that has no effect to interrupt. */
const VALUES = [Date, RegExp, URL, Promise, ArrayBuffer, Uint8Array];

/**
 * Marks a client, or a function, through which tools have their effects. `crashTest` then also crashes just before and
 * just after each call on it, or on any object below it. From the crash on, every such call of the dead process throws.
 * Outside a run of `crashTest` it only passes calls on.
 *
 * @example
 * ```ts
 * await crashTest(() => {
 *   const ledger: string[] = [];
 *   const book = crashable({ write: (line: string) => ledger.push(line) });
 *   const payOut = workflow({ name: "pay-out", run: (w) => w.step("debit", () => book.write("debit")) });
 *   return { workflow: payOut, effects: () => ledger };
 * });
 * ```
 */
export function crashable<Target extends object>(target: Target): Target {
  if (Object(target) !== target)
    throw new NonokaError("invalid_argument", "crashable takes an object with methods, or a function.");
  trackLives();
  return wrap(target, undefined, typeof target === "function" ? Reflect.get(target, "name") : "");
}

/** Methods get the real object as `this`, so private fields work, and what one does inside is a single call. */
function wrap<Target extends object>(target: Target, holder: object | undefined, name: string): Target {
  // A proxy of a frozen object could give out only the very methods that the object has.
  const isFrozen = typeof target === "object" && !Array.isArray(target) && Object.isFrozen(target);
  const face: Target = isFrozen ? Object.assign(Object.create(Object.getPrototypeOf(target)), target) : target;
  return new Proxy(face, {
    get(_, key) {
      const value: unknown = Reflect.get(target, key);
      const own = Reflect.getOwnPropertyDescriptor(face, key);
      const isFixed = own?.configurable === false && own.writable === false;
      if (Object(value) !== value || isFixed || key === "constructor") return value;
      if (typeof key === "symbol") return typeof value === "function" ? value.bind(target) : value;
      if (VALUES.some((kind) => value instanceof kind)) return value;
      return wrap(value as object, target, name ? `${name}.${key}` : key);
    },
    set: (_, key, value) => Reflect.set(target, key, value),
    apply: (_, self, args) =>
      call(name || "a function", () => Reflect.apply(target as () => unknown, holder ?? self, args)),
  });
}

function call(callee: string, work: () => unknown): unknown {
  const life = Life.current();
  const dies = life?.reach("call");
  if (!life || !dies) return work();
  const die = (): never => life.die({ callee });
  if (dies === "before") die();
  let result: unknown;
  try {
    result = work();
  } catch {
    die();
  }
  return result instanceof Promise ? result.then(die, die) : die();
}

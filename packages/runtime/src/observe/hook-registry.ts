import { type HookEvents, type Hooks, NonokaError, type RunInfo } from "@nonoka/core";
import { methodsOf } from "@nonoka/core/internal";

type Callback<Name extends keyof Hooks> = Exclude<Hooks[Name], readonly unknown[] | undefined>;

const NAMES = Object.keys({
  onSessionStart: true,
  onSessionEnd: true,
  onLlmRequest: true,
  onLlmResponse: true,
  onLlmUsage: true,
  onToolStart: true,
  onToolStartIntercept: true,
  onToolEnd: true,
  onPlanStart: true,
  onPlanStepStart: true,
  onPlanStepEnd: true,
  onEvent: true,
} satisfies Record<keyof Hooks, true>) as (keyof Hooks)[];

const NONE: readonly never[] = [];

/** A Runner's hooks, in order of registration. Runs under way see a change at once. */
export class HookRegistry {
  readonly #callbacks = new Map<keyof Hooks, readonly unknown[]>();

  /** Registers an object or a class instance, and returns a function that removes it again. */
  add(hooks: Hooks): () => void {
    assertKnownNames(hooks);
    const added = NAMES.flatMap((name) =>
      [hooks[name] ?? []].flat().map((callback): [keyof Hooks, unknown] => {
        if (typeof callback !== "function")
          throw new NonokaError("invalid_argument", `The ${name} hook must be a function, or a list of them.`);
        return [name, callback.bind(hooks)];
      }),
    );
    for (const [name, callback] of added) this.#callbacks.set(name, [...this.get(name), callback]);
    return () => {
      for (const [name, callback] of added)
        this.#callbacks.set(
          name,
          this.get(name).filter((other) => other !== callback),
        );
    };
  }

  /** Registers one function, and returns a function that removes it again. */
  on<Name extends keyof Hooks>(name: Name, callback: Callback<Name>): () => void {
    return this.add({ [name]: callback });
  }

  has(name: keyof Hooks): boolean {
    return this.get(name).length > 0;
  }

  get<Name extends keyof Hooks>(name: Name): readonly Callback<Name>[] {
    return (this.#callbacks.get(name) ?? NONE) as readonly Callback<Name>[];
  }

  observers<Name extends keyof HookEvents>(
    name: Name,
  ): readonly ((event: HookEvents[Name], run: RunInfo) => unknown)[] {
    return (this.#callbacks.get(name) ?? NONE) as readonly ((event: HookEvents[Name], run: RunInfo) => unknown)[];
  }
}

/** A misspelt `onToolStartIntercept` would leave a policy silently unenforced. */
function assertKnownNames(hooks: Hooks): void {
  if (typeof hooks !== "object") {
    throw new NonokaError(
      "invalid_argument",
      "Hooks are an object such as { onToolStart() {} }, or an instance of a class.",
    );
  }
  const unknown = methodsOf(hooks).find(
    (key) => /^on(Session|Llm|Tool|Plan|Event|Model|Pending)/i.test(key) && !NAMES.includes(key as keyof Hooks),
  );
  const fix = unknown === "onPending" ? "It is an option of the Runner" : `Hooks: ${NAMES.join(", ")}`;
  if (unknown) throw new NonokaError("invalid_argument", `"${unknown}" is not a hook. ${fix}.`);
}

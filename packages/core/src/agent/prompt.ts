import { NonokaError } from "../errors/nonoka-error.js";

type Trim<Text extends string> = Text extends ` ${infer Rest}` | `${infer Rest} ` ? Trim<Rest> : Text;
type Variables<Text extends string> = string extends Text
  ? string
  : Text extends `${string}{{${infer Name}}}${infer Rest}`
    ? Trim<Name> | Variables<Rest>
    : never;

export type PromptTemplate<Name extends string> = (
  values: { readonly [Key in Name]: string | number | boolean },
) => string;

/**
 * A template with `{{name}}` variables. As a `systemPrompt`, it is filled from `deps`. Values are never expanded.
 *
 * @example
 * ```ts
 * const systemPrompt = prompt("You work for {{shop}}.");
 * const clerk = defineAgent({ name: "clerk", model: "openai/gpt-5", systemPrompt });
 * await runner.runReact(clerk, "Who are you?", { deps: { shop: "Teapots" } });
 * ```
 */
export function prompt<const Text extends string>(template: Text): PromptTemplate<Variables<Text>> {
  return (values: Readonly<Record<string, unknown>> | undefined) =>
    template.replace(/\{\{([^{}]*)\}\}/g, (_, spaced: string) => {
      const name = spaced.trim();
      const value = values?.[name];
      if (value === undefined || value === null || typeof value === "function") {
        throw new NonokaError("missing_variable", `The prompt uses {{${name}}}, but no value was given for "${name}".`);
      }
      return String(value);
    });
}

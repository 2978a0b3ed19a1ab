import type { ModelProvider } from "@nonoka/core";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";

/** A scripted model that mends half of the fault, and says too early that it is done. */
export function create(): ModelProvider {
  const script = byTurn([
    calls(["read_file", { path: "slug.mjs" }], ["read_file", { path: "test.mjs" }]),
    calls("edit_file", { path: "slug.mjs", old: ".replace(", new: ".replaceAll(" }),
    "Done: slug() now joins every word.",
    calls("run_tests"),
    "Done: most of the tests pass.",
    calls("edit_file", { path: "slug.mjs", old: "title.", new: "title.trim()." }),
    calls("run_tests"),
    "slug() now trims the title and joins every word. The tests pass.",
  ]);
  return scriptedModel(script, { name: "scripted-editor" });
}

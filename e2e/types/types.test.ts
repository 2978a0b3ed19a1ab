import { expect, it } from "vitest";
import { compile } from "../compile.js";

it("infers arguments, deps, results and refs from the built packages, and refuses the wrong ones", () => {
  expect(compile(import.meta.dirname)).toBe("");
});

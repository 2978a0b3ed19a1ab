import { NonokaError, SafetyError, TransientError } from "@nonoka/core";
import { expect, it, vi } from "vitest";

it("knows an error from a second copy of core by its kind", async () => {
  vi.resetModules();
  const copy = await import("./tool-errors.js");
  const error = new copy.SafetyError("Stop.");

  expect(copy.SafetyError).not.toBe(SafetyError);
  expect([SafetyError, NonokaError, TransientError].map((kind) => error instanceof kind)).toEqual([true, true, false]);
});

it("keeps a program's own subclasses apart, and takes no lookalike", () => {
  class RateLimited extends TransientError {}

  expect([new RateLimited("") instanceof TransientError, new TransientError("") instanceof RateLimited]).toEqual([
    true,
    false,
  ]);
  expect(Object.assign(new Error(), { code: "transient" }) instanceof TransientError).toBe(false);
});

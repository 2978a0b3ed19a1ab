import { NonokaError } from "@nonoka/core";
import type { EvalReport } from "./report.js";
import { textReport } from "./text.js";

/** For vitest, or any other test runner: throws the report as text, unless the eval has passed. */
export function assertPassed(report: EvalReport): void {
  if (report instanceof Promise) throw new NonokaError("invalid_argument", "Write assertPassed(await evaluate(…)).");
  if (report.status !== "passed")
    throw new NonokaError("eval_failed", `${report.problems.join(" ")}\n\n${textReport(report)}\n`);
}

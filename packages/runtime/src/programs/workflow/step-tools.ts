import type { Capability, Execution } from "@nonoka/core";
import { ANY_ARGUMENTS } from "@nonoka/core/internal";
import { STEP } from "./operation.js";

// The tools behind `w.step` and `w.start`. Each call brings its own code, so all calls can share them.

function builtIn(name: string, execution: Execution): Capability {
  return { name, description: "", inputSchema: { type: "object" }, parameters: ANY_ARGUMENTS, execution, invoke() {} };
}

const PLAIN_STEP = builtIn(STEP, {});
const READ_ONLY_STEP = builtIn(STEP, { readOnly: true });
const IDEMPOTENT_STEP = builtIn(STEP, { idempotent: true });

export const START_TOOL = builtIn("w.start", { idempotent: true });

export function stepTool({ readOnly, idempotent }: { readOnly?: unknown; idempotent?: unknown }): Capability {
  return readOnly === true ? READ_ONLY_STEP : idempotent === true ? IDEMPOTENT_STEP : PLAIN_STEP;
}

import type { Recovery } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { warn } from "../observe/emit.js";
import { type PreparedCall, reparsed, runContext, timeoutOf } from "./prepared-call.js";
import type { CallScope } from "./scope.js";

const UNKNOWN: Recovery = { outcome: "unknown" };

/** Asks the tool whether the call took effect. Anything but a clear answer leaves that unknown. */
export async function askRecover(scope: CallScope, prepared: PreparedCall): Promise<Recovery> {
  const { call, tool } = prepared;
  try {
    const { args } = await reparsed(scope, prepared);
    const recovery = await scope.control.within(timeoutOf(scope, prepared), async (control) =>
      control.until(tool.recover?.(args, runContext({ ...scope, control }, call))),
    );
    return recovery?.outcome === "done" || recovery?.outcome === "not_done" ? recovery : UNKNOWN;
  } catch (error) {
    if (scope.control.aborted) scope.control.check();
    warn(scope, `The recover of ${tool.name} threw, so the outcome stays unknown: ${messageOf(error)}`);
    return UNKNOWN;
  }
}

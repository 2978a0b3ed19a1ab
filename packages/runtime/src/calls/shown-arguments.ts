import { redact } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";
import { completeText } from "./completed-values.js";
import type { PreparedCall } from "./prepared-call.js";
import type { CallScope } from "./scope.js";
import { validateArguments } from "./validation.js";
import type { WaitRequest } from "./wait.js";

const MAX_VALUES_LENGTH = 4000;

/**
 * An approval shows the values that the tool will get, and they become the call's arguments. Where a schema transforms
 * them, whoever edits the call writes its input. So there the input is shown, and the reason gives the output.
 */
export async function approvalWait(
  { control }: CallScope,
  { call, tool, text: written, args }: PreparedCall,
  reason: string | undefined,
): Promise<WaitRequest> {
  const { text, output } = await completeText(written, args, (each) => control.until(validateArguments(tool, each)));
  const wait: WaitRequest = { call, tool, kind: "approval", text, reason, ...(text !== written && { written }) };
  if (output === undefined) return wait;
  // Redacted while it is still data: a reason goes on into traces.
  const shown = excerpt(JSON.stringify(redact(JSON.parse(output))), MAX_VALUES_LENGTH);
  return { ...wait, reason: `${reason ?? ""}\nThe tool will get: ${shown}`.trim() };
}

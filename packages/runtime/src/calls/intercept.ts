import { type CallResult, SafetyError } from "@nonoka/core";
import { argumentsText, messageOf, sameArguments } from "@nonoka/core/internal";
import { warn } from "../observe/emit.js";
import { errorResult } from "./finish.js";
import { callInfo, type PreparedCall } from "./prepared-call.js";
import type { CallScope } from "./scope.js";
import { validateReplacement } from "./validation.js";

/** `reason` is present, though perhaps empty, if a hook demands approval. */
type Intercepted = { prepared: PreparedCall; reason: string | undefined } | { result: CallResult };

/** Runs the intercepting hooks in order, each on the arguments that the one before left. It fails closed. */
export async function intercept(scope: CallScope, proposed: PreparedCall): Promise<Intercepted> {
  let prepared = proposed;
  let reason: string | undefined;
  for (const hook of scope.env.hooks.get("onToolStartIntercept")) {
    try {
      const { args, deny, needsApproval } = (await scope.control.until(hook(callInfo(prepared), scope.info))) ?? {};
      if (deny || deny === "") return { result: errorResult("rejected", `The call was denied: ${deny}`) };
      if (needsApproval) reason ||= typeof needsApproval === "string" ? needsApproval : "";
      if (args) prepared = await rewrite(prepared, argumentsText(args));
    } catch (error) {
      scope.control.check();
      const message = messageOf(error);
      if (error instanceof SafetyError)
        return { result: errorResult("rejected", `The call was denied: ${message}`, { reason: "safety", message }) };
      warn(scope, `The onToolStartIntercept hook failed, so ${prepared.call.tool} did not run: ${message}`);
      return { result: errorResult("rejected", `The call was not run, because a check on it failed: ${message}`) };
    }
  }
  return { prepared, reason };
}

async function rewrite(prepared: PreparedCall, text: string): Promise<PreparedCall> {
  if (sameArguments(text, prepared.text)) return prepared;
  const parsed = await validateReplacement(prepared.tool, text, "hook");
  if ("fault" in parsed) throw new Error(`it gave invalid arguments (${parsed.fault})`);
  return { ...prepared, text, args: parsed.value };
}

import { type ApprovalRule, type Awaitable, type CallResult, SafetyError } from "@nonoka/core";
import { argumentsText, messageOf, sameArguments } from "@nonoka/core/internal";
import { warn } from "../observe/emit.js";
import { lineage } from "../observe/scope.js";
import { errorResult } from "./finish.js";
import { callInfo, type PreparedCall, runContext } from "./prepared-call.js";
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
  const parsed = await validateReplacement(prepared.tool, text);
  if ("fault" in parsed) throw new Error(`it gave invalid arguments (${parsed.fault})`);
  return { ...prepared, text, args: parsed.value };
}

/** Why the call needs approval, which may be empty, or undefined if it does not. It fails closed. */
export async function approvalReason(scope: CallScope, prepared: PreparedCall): Promise<string | undefined> {
  const { tool } = prepared;
  // Only a plain no is a no: a check that forgets to return must not open the gate.
  const holds = async (answer: Awaitable<boolean>): Promise<boolean> => (await scope.control.until(answer)) !== false;
  try {
    for (const rule of lineage(scope).flatMap(({ agent }) => agent.approval)) {
      // On the parsed arguments, so that a default or a coercion cannot slip a value past the rule.
      if (names(rule, prepared.call.tool) && (!rule.when || (await holds(rule.when(prepared.args as never)))))
        return rule.reason ?? "";
    }
    const isNeeded =
      typeof tool.needsApproval === "function"
        ? await holds(tool.needsApproval(prepared.args, runContext(scope, prepared.call)))
        : tool.needsApproval;
    return isNeeded ? "" : undefined;
  } catch (error) {
    scope.control.check();
    return `The check of whether it needs approval threw: ${messageOf(error)}`;
  }
}

function names(rule: ApprovalRule, tool: string): boolean {
  const pattern = rule.tool.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*");
  return new RegExp(`^${pattern}$`).test(tool);
}

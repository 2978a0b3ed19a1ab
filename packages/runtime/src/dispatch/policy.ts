import { type ApprovalRule, type Awaitable, type CallResult, SafetyError } from "@nonoka/core";
import { messageOf, sameArguments } from "@nonoka/core/internal";
import { warn } from "../run/emit.js";
import { lineage, type Scope } from "../run/scope.js";
import { told } from "./finish.js";
import { callInfo, runContext, type Ticket } from "./ticket.js";
import { validateArguments } from "./validation.js";

/** `reason` is present, though perhaps empty, if a hook demands approval. */
type Intercepted = { ticket: Ticket; reason: string | undefined } | { result: CallResult };

/** Runs the intercepting hooks in order, each on the arguments that the one before left. It fails closed. */
export async function intercept(scope: Scope, proposed: Ticket): Promise<Intercepted> {
  let ticket = proposed;
  let reason: string | undefined;
  for (const hook of scope.env.hooks.get("onToolStartIntercept")) {
    try {
      const { args, deny, needsApproval } = (await scope.control.until(hook(callInfo(ticket), scope.info))) ?? {};
      if (deny || deny === "") return { result: told("rejected", `The call was denied: ${deny}`) };
      if (needsApproval) reason ||= typeof needsApproval === "string" ? needsApproval : "";
      if (args) ticket = await rewrite(ticket, JSON.stringify(args));
    } catch (error) {
      scope.control.check();
      const message = messageOf(error);
      if (error instanceof SafetyError)
        return { result: told("rejected", `The call was denied: ${message}`, { reason: "safety", message }) };
      warn(scope, `The onToolStartIntercept hook failed, so ${ticket.call.tool} did not run: ${message}`);
      return { result: told("rejected", `The call was not run, because a check on it failed: ${message}`) };
    }
  }
  return { ticket, reason };
}

async function rewrite(ticket: Ticket, text: string): Promise<Ticket> {
  if (sameArguments(text, ticket.text)) return ticket;
  const parsed = await validateArguments(ticket.tool, text);
  if ("fault" in parsed) throw new Error(`it gave invalid arguments (${parsed.fault})`);
  return { ...ticket, text, args: parsed.value };
}

/** Why the call needs approval, which may be empty, or undefined if it does not. It fails closed. */
export async function approvalReason(scope: Scope, ticket: Ticket): Promise<string | undefined> {
  const { needsApproval } = ticket.tool;
  // Only a plain no is a no: a check that forgets to return must not open the gate.
  const holds = async (answer: Awaitable<boolean>): Promise<boolean> => (await scope.control.until(answer)) !== false;
  try {
    for (const rule of lineage(scope).flatMap(({ agent }) => agent.approval)) {
      // On the parsed arguments, so that a default or a coercion cannot slip a value past the rule.
      if (names(rule, ticket.call.tool) && (!rule.when || (await holds(rule.when(ticket.args as never)))))
        return rule.reason ?? "";
    }
    const isNeeded =
      typeof needsApproval === "function"
        ? await holds(needsApproval(ticket.args, runContext(scope, ticket.call)))
        : needsApproval;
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

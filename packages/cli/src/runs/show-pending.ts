import type { Paradigm, PendingCall, PendingKind } from "@nonoka/core";
import { hasConversation, isObject, OWNER } from "@nonoka/core/internal";
import type { Invocation } from "../invocation/execute.js";
import { moment } from "../terminal/figures.js";
import { oneLine, visibleJson } from "../terminal/plain-text.js";
import type { Terminal } from "../terminal/terminal.js";
import { hasExpired } from "./decisions.js";

const WAITS: Record<PendingKind, string> = {
  approval: "needs approval",
  external: "waits for its host's result",
  in_doubt: "is in doubt: it may already have happened",
};

export function showPendingCall(terminal: Terminal, call: PendingCall): void {
  if (call.isQuestion) showQuestion(terminal, call);
  else showRequest(terminal, call);
  if (call.expiresAt !== undefined)
    terminal.note(`  ${hasExpired(call) ? "Expired" : "Expires"}: ${moment(call.expiresAt)}`);
  if (call.kind === "in_doubt")
    terminal.note(`  Look in the other system for the idempotency key ${call.idempotencyKey}`);
}

/** The question and its choices are the model's words, and are marked as such. */
function showQuestion(terminal: Terminal, { agent, args }: PendingCall): void {
  const { question, choices } = isObject(args) ? args : {};
  const listed = Array.isArray(choices) ? choices.map((choice) => `  - ${choice}`) : [];
  terminal.note(`? ${oneLine(agent)} asks:`, "yellow");
  terminal.quote(typeof question === "string" ? [question, ...listed].join("\n") : visibleJson(args, 2));
}

/** Arguments are shown whole and unredacted, since a decision is bound to exactly these. */
function showRequest(terminal: Terminal, call: PendingCall): void {
  const where = call.step ? ` (step ${oneLine(call.step)})` : call.path.length > 0 ? ` (by ${call.agent})` : "";
  terminal.note(`? ${oneLine(call.tool)}${where} ${WAITS[call.kind]}`, "yellow");
  terminal.quote(visibleJson(call.args, 2));
  if (call.by) terminal.note(`  For: ${call.by === OWNER ? "the session's owner" : `the role ${oneLine(call.by)}`}`);
  if (call.reason) terminal.note(`  Why: ${oneLine(call.reason, 500)}`);
}

/** Commands name calls by id and never say `all`, so that running one twice cannot approve what nobody has seen. */
export function showPending(
  { terminal, project }: Invocation,
  sessionId: string,
  { pending, paradigm }: { pending: readonly PendingCall[]; paradigm?: Paradigm | undefined },
): void {
  const offer = (comment: string, ...options: string[]): void =>
    terminal.command(project.commandLine("resume", sessionId, options), comment);
  for (const call of pending) {
    const { id, kind } = call;
    terminal.note("");
    showPendingCall(terminal, call);
    if (hasExpired(call)) continue;
    if (kind === "approval") offer("approve it, or add =JSON to change its arguments", "--approve", id);
    // A plan and a workflow take no prompt.
    if (call.isQuestion && hasConversation(paradigm))
      terminal.command(
        project.commandLine("run", "ANSWER", [`--session=${sessionId}`]),
        "answer it, in place of ANSWER",
      );
    else if (kind === "external") offer("give its result, as JSON in place of null", "--result", `${id}=null`);
    if (kind === "in_doubt")
      offer("it did happen: give its result, as JSON in place of null", "--result", `${id}=null`);
    if (kind === "in_doubt") offer("run it, if it did not happen or you want it again", "--retry", id);
    offer("reject it, or add =REASON to say why", "--reject", id);
  }
  const approvals = pending.filter((call) => call.kind === "approval" && !hasExpired(call));
  if (approvals.length > 1) {
    terminal.note("");
    offer(`approve all ${approvals.length}`, ...approvals.flatMap(({ id }) => ["--approve", id]));
  }
  if (pending.some(hasExpired)) offer("close what has expired, and go on");
  if (pending.length === 0) offer("go on with it");
}

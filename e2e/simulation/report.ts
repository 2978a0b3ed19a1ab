import type { Call, Event, History, Operation, Reply } from "./events.js";
import { saidIn } from "./oracle/utterances.js";
import { type Body, isSpeaker, type Program, type Script, type ToolSpec } from "./program/program.js";
import { describeEntry, describeWorkflow } from "./report-workflows.js";
import type { Played } from "./simulate.js";

/** The program, the history up to its first violation, and how to play it again. */
export function describePlayed({ seed, number, program, history, violations }: Played): string {
  const [first] = violations;
  return [
    ...describeProgram(program),
    "",
    ...describeHistory(first ? history.slice(0, first.index + 1) : history),
    "",
    first ? `VIOLATION of ${first.check}: ${first.message}` : "No violation.",
    `Seed ${seed}, history ${number}. To repeat it:`,
    `  pnpm --filter @nonoka/e2e simulate --seed ${seed} --history ${number}`,
  ].join("\n");
}

export function describeHistory(history: History): string[] {
  return history.flatMap((event) => {
    const text = describeEvent(event);
    return text ? `${String(event.at).padStart(7)} ms  ${text}` : [];
  });
}

function describeEvent(event: Event): string | undefined {
  switch (event.type) {
    case "sent":
      return event.operation.method === "read" ? undefined : `p${event.process} ${describeOperation(event.operation)}`;
    case "replied":
      if (event.operation.method === "read" && event.reply.status === "returned") return undefined;
      return `  p${event.process} -> ${describeReply(event.reply)}`;
    case "fault":
      return `    p${event.process} FAULT: ${event.fault}`;
    case "deployed":
      return `DEPLOY: ${event.change}`;
    case "noted":
      return `    p${event.pass.process} pass ${event.pass.number} ${describeEntry(event.entry, event.pass.instance)}`;
    case "written":
      return (
        event.rest &&
        `    p${event.process} leaves ${event.session} ${event.rest.status} ${event.rest.reason ?? ""}`.trimEnd()
      );
    case "reported":
      return `    p${event.process} reports: ${event.message}`;
    case "announced":
      return `    onPending is told of ${event.id} in ${event.session}`;
    case "settled":
      return `${event.session} has settled as ${event.status}`;
    case "forked":
      return `${event.session} is a fork of ${event.original}`;
    case "entered":
      return `    p${event.process} is in the run of ${event.run}`;
    case "deleted":
      return `${event.session} is deleted`;
    case "modelAsked": {
      const results = event.messages.slice(event.messages.findLastIndex(({ role }) => role !== "tool") + 1);
      const seen = results.map(({ content }) => JSON.stringify(content).slice(0, 70)).join(", ");
      const asks = event.asks.map(({ tool, ref, isMisspelt }) => `${tool} ${ref}${isMisspelt ? " (misspelt)" : ""}`);
      const said = saidIn(event.messages).map(({ id }) => id);
      const who = event.turn ? ` of ${event.turn.agent}, in turn ${event.turn.number} after [${said}],` : "";
      return `    scripted model${who} ${seen && `sees ${seen} and `}${asks.length > 0 ? `asks for ${asks.join(", ")}` : "answers"}`;
    }
    case "decided":
      return `simulated person ${event.person} ${event.insists ? "insists" : "says"} ${JSON.stringify(event.answer)} to ${event.pending.id}`;
    case "attemptBegan":
      return `    p${event.attempt.process} attempts ${describeCall(event.attempt)}`;
    case "effect":
      return `    EFFECT ${event.effect.receipt}: ${describeCall(event.effect)}, lands at ${event.effect.landsAt} ms`;
    case "audited":
      return `${event.session} ends as ${event.status}`;
    default:
      return undefined;
  }
}

function describeCall({ tool, args, callId, key }: Call): string {
  return `${tool} ${Object.values(args).join(" ")} (call ${callId}, key ${key})`;
}

function describeOperation(operation: Operation): string {
  const { method, session, request, event, note, decisions = {}, decidedBy, suspends } = operation;
  if (event) return `signal ${session}: ${event.name} ${event.id}`;
  const details = [
    request && `${request.job} for ${request.id}`,
    request?.supersede && "supersede",
    request?.rewindTo && `in place of ${request.rewindTo.id}`,
    note && `${note.job} for ${note.id}, ${note.when}`,
    note?.hasRequestId && "with a requestId",
    ...Object.entries(decisions).map(([id, { type }]) => `${type} ${id} by ${decidedBy}`),
    suspends && "suspended",
  ].filter(Boolean);
  return `${method} ${session}${details.length > 0 ? `: ${details.join(", ")}` : ""}`;
}

function describeReply(reply: Reply): string {
  switch (reply.status) {
    case "paused": {
      const calls = reply.pending.map(
        ({ id, tool, args, idempotencyKey }) =>
          `${id} ${tool} ${Object.values(args ?? {}).join(" ")} (key ${idempotencyKey})`,
      );
      return `paused for ${calls.join("; ")}`;
    }
    case "failed":
      return `failed${reply.isFinal ? " for good" : ""}, ${reply.reason}: ${reply.message.split("\n")[0]}`;
    case "threw":
      return `threw ${reply.code}${reply.code === "code_changed" || reply.decided ? `: ${reply.message}` : ""}`;
    case "returned":
      return String(reply.value);
    default:
      return reply.status;
  }
}

function describeProgram({ tools, agents, workflows, jobs }: Program): string[] {
  return [
    ...tools.map(describeTool),
    ...agents.flatMap(({ name, maxConcurrency, compacts, maxTurns, script, extensions }) => [
      `${name}: maxConcurrency ${maxConcurrency}${compacts ? ", compacts" : ""}${maxTurns ? `, maxTurns ${maxTurns}` : ""}${isSpeaker(name) ? "" : `, ${describeScript(script)}`}`,
      ...extensions.map(({ name, point, body }) => `  ${name} at ${point}: ${describeBody(body)}`),
    ]),
    ...workflows.flatMap(describeWorkflow),
    ...jobs.map((job) => {
      if ("workflow" in job) return `${job.name}: ${job.workflow}`;
      if ("script" in job) return `${job.name}: ${describeScript(job.script)}`;
      const steps = job.steps.map(
        ({ id, tool, dependsOn, onError }) => `${id} ${tool} after [${dependsOn}] or ${onError}`,
      );
      return `${job.name}: plan of ${steps.join("; ")}`;
    }),
  ];
}

function describeTool({
  name,
  safety,
  gate,
  isExclusive,
  isClass,
  timeoutMs,
  expiresInMs,
  body,
  actsFirst,
}: ToolSpec): string {
  const traits = [
    safety,
    gate && `gated by a ${gate}`,
    isExclusive && "exclusive",
    isClass && "a class",
    timeoutMs && `times out after ${timeoutMs} ms`,
    expiresInMs && (gate || safety === "external") && `expires after ${expiresInMs} ms`,
    body.length > 0 && `acts ${actsFirst ? "before" : "after"} it calls ${describeBody(body)}`,
  ];
  return `${name}: ${traits.filter(Boolean).join(", ")}`;
}

function describeBody(body: Body): string {
  return body
    .map((branch) => branch.map(({ id, tool, onError }) => `${id} ${tool} (or ${onError})`).join(" then "))
    .join(" | ");
}

function describeScript({ batches, patience }: Script): string {
  const calls = batches.map((batch) =>
    batch.map(({ id, tool, quirk }) => [id, tool, quirk].join(" ").trim()).join(" + "),
  );
  return `asks for ${calls.join(" then ")}, and up to ${patience} more times after an error`;
}

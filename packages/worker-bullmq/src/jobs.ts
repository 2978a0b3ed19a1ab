import { randomUUID } from "node:crypto";
import { type Content, type Decision, NonokaError, type Plan, type PlanJson, receipt } from "@nonoka/core";
import { argumentsText, isMedia, isReceipt, messageOf } from "@nonoka/core/internal";
import { type Ownership, type ResumeOptions, type StartOptions, sessionIdFor } from "@nonoka/runtime";
import { refuse } from "./checks.js";
import { checkRequest, type Owned } from "./ownership.js";

type StartFields = Pick<StartOptions, "sessionId" | "requestId" | "supersede" | "metadata">;

export type StartRequest = Ownership &
  StartFields &
  ({ prompt: Content; reflective?: boolean | undefined } | { plan: Plan });

export type WorkflowRequest = Ownership & StartFields;

export type ResumeRequest = Ownership & Pick<ResumeOptions, "decisions" | "decidedBy">;

/** A receipt is marked with a symbol, which JSON would drop. */
type QueuedDecision = Decision | { type: "receipt"; fields: Parameters<typeof receipt>[0] };

interface Addressed extends Owned {
  agent: string;
  sessionId: string;
}

interface Requested extends Addressed {
  /** Whose the session turned out to be, where the request did not say. It grants nothing. */
  sessionOwner?: Owned | undefined;
}

export type StartJob = Requested &
  StartFields & {
    type: "start";
    /** The id of the job with the session's previous start. */
    after?: string | undefined;
  } & ({ prompt: Content; reflective?: boolean | undefined } | { plan: PlanJson } | { workflow: { input?: unknown } });

export interface ResumeJob extends Requested {
  type: "resume";
  decisions: Record<string, QueuedDecision>;
  decidedBy?: string | undefined;
}

/** Holds a request that the journal does not have yet. */
export type RequestJob = StartJob | ResumeJob;

/** Goes on with a session only if it is interrupted or due. */
export interface WakeJob extends Addressed {
  type: "wake";
  /** The journal's length when the session was found to be due. Absent if it was interrupted. */
  dueAtLength?: number | undefined;
  /** How the jobs that this one replaces ended. */
  failed?: { code: string; times: number } | undefined;
}

export type SessionJob = RequestJob | WakeJob;

/** `sweep` looks for interrupted sessions. */
export type JobData = SessionJob | { type: "sweep" };

export function startJob(agent: string, request: StartRequest): StartJob {
  const taskKeys = "plan" in request ? ["plan"] : ["prompt", "reflective"];
  checkRequest("queue.start", request, [...taskKeys, "sessionId", "requestId", "supersede", "metadata"]);
  const { owner, tenant, supersede, metadata } = request;
  // The requestId is what makes a second delivery harmless.
  const ids = { sessionId: sessionIdFor(agent, request), requestId: request.requestId ?? randomUUID() };
  const task =
    "plan" in request ? { plan: request.plan.toJSON() } : { prompt: request.prompt, reflective: request.reflective };
  return { type: "start", agent, ...ids, owner, tenant, supersede, metadata, ...task };
}

export function workflowJob(workflow: string, input: unknown, request: WorkflowRequest): StartJob {
  checkRequest("queue.startWorkflow", request, ["sessionId", "requestId", "supersede", "metadata"]);
  const { owner, tenant, supersede, metadata } = request;
  // A workflow runs once for its session's id, and a requestId that we made up would add a second run.
  const runsOnce = request.sessionId !== undefined && !supersede;
  const requestId = request.requestId ?? (runsOnce ? undefined : randomUUID());
  const ids = { sessionId: sessionIdFor(workflow, request), requestId };
  const task = { workflow: { input: asJson(workflow, input) } };
  return { type: "start", agent: workflow, ...ids, owner, tenant, supersede, metadata, ...task };
}

export function resumeJob(agent: string, sessionId: string, request: ResumeRequest): ResumeJob {
  checkRequest("queue.resume", request, ["decisions", "decidedBy"]);
  const { owner, tenant, decidedBy } = request;
  const entries = Object.entries(request.decisions ?? {}).map(([id, decision]) => [id, toQueued(id, decision)]);
  return { type: "resume", agent, sessionId, owner, tenant, decidedBy, decisions: Object.fromEntries(entries) };
}

export function ownerOfJob(job: SessionJob): Owned {
  return (job.type !== "wake" && job.sessionOwner) || job;
}

/** All that `failures()` shows of a job. */
export function withoutText(job: RequestJob): RequestJob {
  const { agent, sessionId, owner, tenant, sessionOwner } = job;
  const kept = { agent, sessionId, owner, tenant, sessionOwner };
  return job.type === "resume"
    ? { type: "resume", ...kept, decisions: {} }
    : { type: "start", ...kept, requestId: job.requestId, prompt: "" };
}

export function decisionsOf({ decisions }: ResumeJob): Record<string, Decision> {
  return Object.fromEntries(
    Object.entries(decisions).map(([id, queued]) => [
      id,
      queued.type === "receipt" ? { type: "result", result: receipt(queued.fields) } : queued,
    ]),
  );
}

/** As the Runner would store it. */
function asJson(workflow: string, input: unknown): unknown {
  try {
    const text: string | undefined = argumentsText(input);
    return text === undefined ? undefined : JSON.parse(text);
  } catch (error) {
    throw new NonokaError("invalid_input", `The input of workflow "${workflow}" is not JSON (${messageOf(error)}).`);
  }
}

function toQueued(id: string, decision: Decision): QueuedDecision {
  let queued: QueuedDecision = decision;
  if (decision.type === "result" && isReceipt(decision.result)) {
    const { kind: _, ...fields } = decision.result;
    queued = { type: "receipt", fields };
  }
  JSON.stringify(queued, (key, value: unknown) =>
    survivesJson(value) ? value : refuse(`The decision for "${id}" must be plain JSON to be queued, unlike "${key}".`),
  );
  return queued;
}

function survivesJson(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object") return ["string", "boolean", "undefined"].includes(typeof value);
  if (value === null || Array.isArray(value)) return true;
  return [Object.prototype, null].includes(Object.getPrototypeOf(value)) && !isMedia(value);
}

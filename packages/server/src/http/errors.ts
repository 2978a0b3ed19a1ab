import { type Decided, NonokaError } from "@nonoka/core";
import { z } from "zod";
import type { CallerKind } from "../access/callers.js";

const STATUS_CODES: [status: number, codes: string[]][] = [
  [400, ["invalid_request", "invalid_argument", "invalid_plan", "invalid_decision", "invalid_receipt"]],
  [400, ["invalid_input", "invalid_event"]],
  [401, ["unauthorized"]],
  [403, ["forbidden"]],
  [404, ["session_not_found", "agent_not_found", "workflow_not_found", "media_not_found", "route_not_found"]],
  [404, ["schedule_not_found"]],
  [405, ["method_not_allowed"]],
  [409, ["session_busy", "session_unfinished", "agent_mismatch", "request_conflict", "lease_lost"]],
  [409, ["decision_conflict", "unknown_pending", "tool_missing", "output_changed", "fork_incomplete", "crash_loop"]],
  [409, ["code_changed", "chat_changed", "outline_too_large"]],
  [410, ["session_deleted"]],
  [413, ["body_too_large"]],
  [415, ["unsupported_media_type"]],
  [429, ["rate_limited", "too_many_streams", "too_many_runs", "inbox_full"]],
  [503, ["store_unavailable", "store_read_only", "store_full", "store_not_durable"]],
  [503, ["queue_unavailable", "runner_closed", "server_closed"]],
];

export const errorBody = z
  .object({
    error: z.object({
      code: z.string(),
      message: z.string(),
      field: z.string().optional().describe("The field at fault, such as decisions.ID.type."),
      fault: z.string().optional().describe("What is wrong with the value, for a form that names it in its own way."),
      sessionId: z.string().optional().describe("The session that a start or a resume was for."),
      decided: z
        .looseObject({ pendingId: z.string(), decision: z.string(), by: z.string().optional(), at: z.number() })
        .optional()
        .describe("For a decision_conflict: the decision that stands."),
    }),
  })
  .meta({ id: "Error" });

type ErrorBody = z.infer<typeof errorBody>;

interface Details extends Pick<ErrorBody["error"], "field" | "fault" | "sessionId"> {
  decided?: Decided;
  headers?: Record<string, string>;
}

export class HttpError extends NonokaError {
  readonly details: Details;

  constructor(code: string, message: string, details: Details = {}) {
    super(code, message);
    this.details = details;
  }
}

export function serverClosed(): HttpError {
  return new HttpError("server_closed", "The server is shutting down. Try again: no run is lost.");
}

/** What this kind of caller may be told of an error. */
export function errorFor(kind: CallerKind, error: unknown): unknown {
  if (kind === "operator") return error;
  return withoutCause(kind === "staff" ? error : withoutSteps(error));
}

/** A fault of the server's may name hosts, paths, models and tools, which are for operators and the log. */
function withoutCause(error: unknown): unknown {
  if (!(error instanceof NonokaError) || statusOf(error) < 500 || error.code.endsWith("_closed")) return error;
  const part = /^(store|queue)_/.exec(error.code)?.[1];
  const message = `${part ? `The server's ${part} cannot be used` : "The server failed"}. Its log says why.`;
  return new HttpError(error.code, message, error instanceof HttpError ? error.details : {});
}

/** The message of `code_changed` quotes a workflow's steps and their arguments. */
function withoutSteps(error: unknown): unknown {
  if (!(error instanceof NonokaError && error.code === "code_changed")) return error;
  const message = "The run cannot go on with the server's present code. Nothing has changed, so try again later.";
  return new HttpError(error.code, message, error instanceof HttpError ? error.details : {});
}

export function statusOf(error: unknown): number {
  const code = error instanceof NonokaError ? error.code : "";
  return STATUS_CODES.find(([, codes]) => codes.includes(code))?.[0] ?? 500;
}

/** Only our own messages are shown. Any other may come from the host's code, and hold anything. */
export function describeError(error: unknown): ErrorBody["error"] {
  if (!(error instanceof NonokaError)) return { code: "internal", message: "The server failed. Its log says why." };
  const { field, fault, sessionId, decided } = error instanceof HttpError ? error.details : {};
  return { code: error.code, message: error.message, field, fault, sessionId, decided: decided && { ...decided } };
}

export function errorResponse(error: unknown): Response {
  const body: ErrorBody = { error: describeError(error) };
  const status = statusOf(error);
  const headers = new Headers(error instanceof HttpError ? error.details.headers : {});
  if (status === 503 || ["session_busy", "inbox_full"].includes(body.error.code)) headers.set("retry-after", "1");
  return Response.json(body, { status, headers });
}

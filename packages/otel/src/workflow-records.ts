import type { JournalRecord, RunEvent } from "@nonoka/core";
import type { Span } from "@opentelemetry/api";
import { safeJson, safeText } from "./content.js";

const TYPES = ["run_started", "run_waiting", "run_paused", "run_ended", "event_received"] as const;

/** A record of the root's run that says what no hook does: a workflow's input and result, its events and its deadline. */
export type WorkflowRecord = JournalRecord<(typeof TYPES)[number]>;

export function isWorkflowRecord(event: RunEvent): event is WorkflowRecord {
  return !event.path?.length && (TYPES as readonly string[]).includes(event.type);
}

export function noteRecord(span: Span, record: WorkflowRecord, captureContent: boolean): void {
  if (record.type === "event_received") {
    span.addEvent("nonoka.event", {
      "nonoka.event.name": safeText(record.name),
      ...(captureContent && { "nonoka.event.data": safeJson(record.data) }),
    });
  }
  if ("wakeAt" in record && record.wakeAt !== undefined)
    span.setAttribute("nonoka.run.wake_at", new Date(record.wakeAt).toISOString());
  if (!captureContent) return;
  if (record.type === "run_started" && record.input !== undefined)
    span.setAttribute("nonoka.workflow.input", safeJson(record.input));
  if (record.type === "run_ended" && record.output) {
    const { json, text } = record.output;
    span.setAttribute("nonoka.workflow.result", safeJson(json ? JSON.parse(text) : text));
  }
}

import type { Decided, JsonObject, PendingCall } from "@nonoka/core";
import { draftsUnder, readDraft, writeDraft } from "../shell/drafts.js";

/** A decision as the HTTP API takes it. */
export type Answer =
  | { type: "approve"; args?: JsonObject }
  | { type: "reject"; reason?: string | undefined }
  | { type: "result"; result?: unknown; receipt?: unknown }
  | { type: "retry" };

export type FormKind = "edit" | "reject" | "result" | "retry";

/** What this tab has made of one call. It is kept until the answer counts, or the person dismisses it. */
export interface CallDraft {
  /** So that it can still be shown once the session no longer lists it. */
  call: PendingCall;
  /** A length of the session at which the call was still undecided. */
  since: number;
  form?: FormKind | undefined;
  texts?: Partial<Record<FormKind, string>>;
  isReceipt?: boolean;
  /** Why the last answer was refused, though the call still waits. */
  error?: string | undefined;
  /** The answer came when the call no longer waited. */
  late?: { decided: Decided | undefined };
}

export function readCallDraft(sessionId: string, pendingId: string): CallDraft | undefined {
  return readDraft(prefixOf(sessionId) + pendingId);
}

export function writeCallDraft(sessionId: string, pendingId: string, draft: CallDraft | undefined): void {
  writeDraft(prefixOf(sessionId) + pendingId, draft);
}

/** The drafts that hold something which the person has typed, or has yet to learn. */
export function callDraftsOf(sessionId: string): CallDraft[] {
  return draftsUnder<CallDraft>(prefixOf(sessionId)).filter((draft) => draft.late || typedIn(draft).length > 0);
}

export function typedIn(draft: CallDraft | undefined): string[] {
  return Object.values(draft?.texts ?? {}).filter((text) => text.trim() !== "");
}

function prefixOf(sessionId: string): string {
  return `call ${JSON.stringify(sessionId)} `;
}

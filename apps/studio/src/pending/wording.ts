import type { PendingKind } from "@nonoka/core";
import { own } from "@nonoka/core/internal";
import type { FormKind } from "./call-draft.js";

export interface FormWording {
  kind: FormKind;
  /** What the button that opens it says, and the one that submits it. */
  opener: string;
  verb: string;
  field?: string;
  warning?: string;
}

const REASON = "Reason, for the model (optional)";
const REJECT: FormWording = { kind: "reject", opener: "Reject", verb: "Reject the call", field: REASON };
const RESULT = { kind: "result", verb: "Record the result", field: "Result, as JSON" } as const;

export const KINDS: Record<PendingKind, { title: string; forms: FormWording[] }> = {
  approval: {
    title: "Needs approval",
    forms: [{ kind: "edit", opener: "Edit", verb: "Approve as edited", field: "Arguments, as JSON" }, REJECT],
  },
  external: { title: "Waits for its host", forms: [{ ...RESULT, opener: "Give the result" }, REJECT] },
  in_doubt: {
    title: "In doubt",
    forms: [
      { ...RESULT, opener: "It happened" },
      {
        kind: "retry",
        opener: "Try it again",
        verb: "Run it again",
        warning: "If the first attempt did take effect, or still may, this makes it happen twice.",
      },
      {
        kind: "reject",
        opener: "Leave it unknown",
        verb: "Go on without knowing",
        field: REASON,
        warning: "This neither undoes the call nor runs it again. It may have taken effect.",
      },
    ],
  },
};

const DECIDED: Record<string, string> = {
  approve: "Approved",
  reject: "Rejected",
  result: "Result recorded",
  retry: "Retried",
};

/** To reject a call in doubt does not stop it from having happened, so that has words of its own. */
export function decidedWords(kind: string, decision: string): string | undefined {
  return kind === "in_doubt" && decision === "reject" ? "Left unknown" : own(DECIDED, decision);
}

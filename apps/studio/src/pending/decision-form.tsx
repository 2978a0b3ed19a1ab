import type { PendingCall } from "@nonoka/core";
import { isObject, messageOf } from "@nonoka/core/internal";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Exact, exactJson } from "../text/exact.js";
import { parseJson, parseResult } from "./parse-json.js";

/** A decision as the HTTP API takes it. */
export type Answer =
  | { type: "approve"; args?: unknown }
  | { type: "reject"; reason?: string | undefined }
  | { type: "result"; result?: unknown; receipt?: unknown }
  | { type: "retry" };

export type FormKind = "edit" | "reject" | "result" | "retry";

interface FormProps {
  kind: FormKind;
  call: PendingCall;
  isBusy: boolean;
  onDecide(answer: Answer): void;
  onBack(): void;
}

const WORDING: Record<FormKind, { field?: string; verb: string }> = {
  edit: { field: "Arguments, as JSON", verb: "Approve as edited" },
  reject: { field: "Reason, for the model (optional)", verb: "Reject the call" },
  result: { field: "Result, as JSON", verb: "Record the result" },
  retry: { verb: "Run it again" },
};

export function DecisionForm({ kind, call, isBusy, onDecide, onBack }: FormProps): JSX.Element {
  const [initial] = useState(() => (kind === "edit" ? exactJson(call.args) : ""));
  const [text, setText] = useState(initial);
  const [isReceipt, setReceipt] = useState(false);
  const { answer, fault } = useMemo(() => read(kind, text, isReceipt), [kind, text, isReceipt]);
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>("textarea, [type=button]")?.focus(), []);
  const { field, verb } = WORDING[kind];

  function submit(event: Event): void {
    event.preventDefault();
    if (answer) onDecide(answer);
  }
  return (
    <form ref={form} onSubmit={submit} onKeyDown={({ key }) => key === "Escape" && onBack()}>
      {field ? (
        <label>
          {field}
          <textarea
            class={kind === "reject" ? undefined : "code"}
            rows={Math.min(text.split("\n").length + 1, 16)}
            spellcheck={kind === "reject"}
            placeholder={kind === "result" ? 'What the tool would have returned, such as "done" or { "id": 7 }' : ""}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
      ) : (
        <p class="warning">If the first attempt did take effect, or still may, this makes it happen twice.</p>
      )}
      {kind === "result" && (
        <label class="check">
          <input type="checkbox" checked={isReceipt} onChange={() => setReceipt(!isReceipt)} />
          It is a receipt: result, exitCode, failed, truncated, workspace
        </label>
      )}
      {fault && text.trim() && <p class="failure">{fault}</p>}
      {answer?.type === "approve" && text !== initial && (
        <div class="value">
          <span class="label">It will run with</span>
          <Exact value={answer.args} />
        </div>
      )}
      <div class="actions">
        <button type="submit" class={kind === "reject" ? "danger" : "primary"} disabled={!answer} aria-busy={isBusy}>
          {verb}
        </button>
        <button type="button" onClick={onBack}>
          Back
        </button>
      </div>
    </form>
  );
}

function read(kind: FormKind, text: string, isReceipt: boolean): { answer?: Answer; fault?: string } {
  if (kind === "retry") return { answer: { type: "retry" } };
  if (kind === "reject") return { answer: { type: "reject", reason: text.trim() || undefined } };
  try {
    if (kind === "result") return { answer: { type: "result", [isReceipt ? "receipt" : "result"]: parseResult(text) } };
    const value = parseJson(text);
    return isObject(value) ? { answer: { type: "approve", args: value } } : { fault: "Arguments must be an object." };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

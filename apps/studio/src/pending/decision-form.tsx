import type { JsonObject } from "@nonoka/core";
import { isObject, messageOf } from "@nonoka/core/internal";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Exact, exactJson } from "../text/exact.js";
import type { Answer, CallDraft, FormKind } from "./call-draft.js";
import { LeftOut } from "./left-out.js";
import { parseJson, parseResult } from "./parse-json.js";
import type { FormWording } from "./wording.js";

interface FormProps {
  wording: FormWording;
  draft: CallDraft;
  isBusy: boolean;
  isSettled: boolean;
  onChange(changes: Partial<CallDraft>): void;
  onDecide(answer: Answer): void;
  onBack(): void;
}

export function DecisionForm(props: FormProps): JSX.Element {
  const { wording, draft, isBusy, isSettled, onChange, onDecide, onBack } = props;
  const { kind, field, warning, verb } = wording;
  const { call, texts, isReceipt = false } = draft;
  const initial = useMemo(() => (kind === "edit" ? exactJson(call.args) : ""), [kind, call.id]);
  const text = texts?.[kind] ?? initial;
  const { answer, fault } = useMemo(() => read(kind, text, isReceipt), [kind, text, isReceipt]);
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>("textarea, [type=button]")?.focus(), []);

  function type(typed: string): void {
    const { [kind]: _, ...others } = texts ?? {};
    onChange({ texts: typed === initial ? others : { ...others, [kind]: typed } });
  }
  function submit(event: Event): void {
    event.preventDefault();
    if (answer) onDecide(answer);
  }
  return (
    <form ref={form} onSubmit={submit} onKeyDown={({ key }) => key === "Escape" && onBack()}>
      {warning && <p class="warning">{warning}</p>}
      {field && (
        <label>
          {field}
          <textarea
            class={kind === "reject" ? undefined : "code"}
            rows={Math.min(text.split("\n").length + 1, 16)}
            spellcheck={kind === "reject"}
            readOnly={isBusy}
            placeholder={kind === "result" ? 'What the tool would have returned, such as "done" or { "id": 7 }' : ""}
            value={text}
            onInput={(event) => type(event.currentTarget.value)}
          />
        </label>
      )}
      {kind === "result" && (
        <label class="check">
          <input type="checkbox" checked={isReceipt} onChange={() => onChange({ isReceipt: !isReceipt })} />
          It is a receipt: result, exitCode, failed, truncated, workspace
        </label>
      )}
      {fault && text.trim() && <p class="failure">{fault}</p>}
      {answer?.type === "approve" && answer.args && text !== initial && (
        <div class="value">
          <span class="label">Your edit, which the tool's schema then reads</span>
          <Exact value={answer.args} />
          <LeftOut proposed={call.args} edited={answer.args} />
        </div>
      )}
      <div class="actions">
        <button
          type="submit"
          class={kind === "reject" && call.kind !== "in_doubt" ? "danger" : "primary"}
          disabled={!answer}
          aria-disabled={!isSettled}
          aria-busy={isBusy}
        >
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
    const args = parseJson(text);
    return isObject(args)
      ? { answer: { type: "approve", args: args as JsonObject } }
      : { fault: "Arguments must be an object." };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

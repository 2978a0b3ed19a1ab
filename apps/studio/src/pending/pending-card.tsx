import type { PendingCall, PendingKind } from "@nonoka/core";
import { OWNER } from "@nonoka/core/internal";
import { useMutation } from "@tanstack/preact-query";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { useIsMissing } from "../api/agents.js";
import { post, sessionPath } from "../api/client.js";
import type { SessionInfo } from "../api/types.js";
import { Icon } from "../shell/icon.js";
import { Failure } from "../shell/states.js";
import { Exact } from "../text/exact.js";
import { moment } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { Prose } from "../text/prose.js";
import { type Answer, DecisionForm, type FormKind } from "./decision-form.js";

const KINDS: Record<PendingKind, { title: string; forms: [FormKind, label: string][] }> = {
  approval: {
    title: "Needs approval",
    forms: [
      ["edit", "Edit"],
      ["reject", "Reject"],
    ],
  },
  external: {
    title: "Waits for its host",
    forms: [
      ["result", "Give the result"],
      ["reject", "Reject"],
    ],
  },
  in_doubt: {
    title: "In doubt",
    forms: [
      ["result", "It happened"],
      ["retry", "Try it again"],
      ["reject", "Leave it unknown"],
    ],
  },
};

export const DECIDED: Record<Answer["type"], string> = {
  approve: "Approved",
  reject: "Rejected",
  result: "Result recorded",
  retry: "Retried",
};

interface CardProps {
  session: SessionInfo;
  call: PendingCall;
  /** False once it is no longer among the session's pending calls. */
  isWaiting?: boolean;
}

export function PendingCard({ session, call, isWaiting = true }: CardProps): JSX.Element {
  const [form, setForm] = useState<FormKind>();
  const [given, setGiven] = useState<Answer>();
  const card = useRef<HTMLElement>(null);
  const action = useMutation({
    mutationFn: (answer: Answer) => post(sessionPath(session.id, "resume"), { decisions: { [call.id]: answer } }),
    onSuccess(_, answer) {
      setGiven(answer);
      closeForm();
    },
  });
  const isMissing = useIsMissing(session.agent);
  const { title, forms } = KINDS[call.kind];
  const isDoubt = call.kind === "in_doubt";
  const isOpen = isWaiting && !given;

  function closeForm(): void {
    setForm(undefined);
    card.current?.focus({ preventScroll: true });
  }
  function decide(answer: Answer): void {
    if (!action.isPending) action.mutate(answer);
  }

  return (
    <section
      ref={card}
      class={`pending ${isOpen ? (isDoubt ? "crash" : "warn") : "quiet"}`}
      aria-label={`${title}: ${plain(call.tool)}`}
      tabIndex={-1}
      data-item
    >
      <h3>
        <Icon name={isDoubt ? "question" : "pause"} />
        {title} <code>{plain(call.tool)}</code>
        {call.by && <span class="tag">for {call.by === OWNER ? "the owner" : `the role ${plain(call.by)}`}</span>}
        {call.path.length > 0 && <span class="tag">sub-agent {plain(call.agent)}</span>}
        {call.step && <span class="tag">step {plain(call.step)}</span>}
        {call.expiresAt !== undefined && <span class="tag">expires {moment(call.expiresAt)}</span>}
      </h3>
      {call.reason && <Prose text={call.reason} />}
      {isDoubt && (
        <p class="dim">
          It may have taken effect. Look in the other system for its idempotency key, <code>{call.idempotencyKey}</code>
        </p>
      )}
      <Exact value={(given?.type === "approve" && given.args) || call.args} />
      {!isOpen && <output class="actions">{given ? `${DECIDED[given.type]}.` : "It is not waiting now."}</output>}
      {isOpen && form && (
        <DecisionForm kind={form} call={call} isBusy={action.isPending} onDecide={decide} onBack={closeForm} />
      )}
      {isOpen && !form && (
        <fieldset class="actions" disabled={isMissing}>
          {call.kind === "approval" && (
            <button
              type="button"
              class="primary"
              aria-busy={action.isPending}
              // By the second click of a double click, the next call may be here.
              onClick={({ detail }) => detail < 2 && decide({ type: "approve" })}
            >
              <Icon name="check" /> Approve
            </button>
          )}
          {forms.map(([kind, label]) => (
            <button key={kind} type="button" onClick={() => setForm(kind)}>
              {label}
            </button>
          ))}
        </fieldset>
      )}
      <Failure error={action.error} />
    </section>
  );
}

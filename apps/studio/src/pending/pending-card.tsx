import type { Decided, PendingCall } from "@nonoka/core";
import { OWNER, withoutWaysOut } from "@nonoka/core/internal";
import { useMutation } from "@tanstack/preact-query";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { useIsMissing } from "../api/agents.js";
import { ApiError } from "../api/api-error.js";
import { post, sessionPath } from "../api/client.js";
import { isDeleted } from "../api/deleted.js";
import type { SessionInfo } from "../api/types.js";
import { now } from "../shell/clock.js";
import { Icon } from "../shell/icon.js";
import { Failure } from "../shell/states.js";
import { Exact } from "../text/exact.js";
import { plain } from "../text/plain.js";
import { Prose } from "../text/prose.js";
import { type Answer, type CallDraft, readCallDraft, typedIn, writeCallDraft } from "./call-draft.js";
import { Deadline } from "./deadline.js";
import { DecisionForm } from "./decision-form.js";
import { LeftOut } from "./left-out.js";
import { describeEnding, Outcome } from "./outcome.js";
import { useSettled } from "./use-settled.js";
import { KINDS } from "./wording.js";

interface CardProps {
  session: SessionInfo;
  call: PendingCall;
  since: number;
  isWaiting: boolean;
  /** As the journal has it. */
  decided: Decided | undefined;
  onDismiss(): void;
}

export function PendingCard({ session, call, since, isWaiting, decided: recorded, onDismiss }: CardProps): JSX.Element {
  const card = useRef<HTMLElement>(null);
  const isSettled = useSettled(card);
  const isMissing = useIsMissing(session.agent);
  const draft = readCallDraft(session.id, call.id);
  const forget = (): void => writeCallDraft(session.id, call.id, undefined);
  const change = (changes: Partial<CallDraft>): void =>
    writeCallDraft(session.id, call.id, { ...readCallDraft(session.id, call.id), call, since, ...changes });
  const keepFocus = (): void => card.current?.focus({ preventScroll: true });

  // The answer that the server has taken. It stands in for the journal's until that has been read again.
  const [given, setGiven] = useState<Answer>();
  const sending = useMutation({
    mutationFn: (answer: Answer) => post(sessionPath(session.id, "resume"), { decisions: { [call.id]: answer } }),
    onSuccess(_, answer) {
      setGiven(answer);
      forget();
    },
    onError(error) {
      const isLate = error instanceof ApiError && ["decision_conflict", "unknown_pending"].includes(error.code);
      change(isLate ? { late: { decided: error.decided } } : { error: error.message });
    },
  });
  function decide(answer: Answer): void {
    if (sending.isPending || !isSettled) return;
    if (draft?.error) change({ error: undefined });
    keepFocus();
    sending.mutate(answer);
  }

  const decided = recorded ?? draft?.late?.decided;
  const ending = describeEnding(call, {
    decided,
    isDeleted: isDeleted(session.id),
    isClosed: !isWaiting || draft?.late !== undefined,
    given,
    hasExpired: call.expiresAt !== undefined && call.expiresAt <= now.value,
  });
  // It keeps the height that it had, form and all, so that the next card stays where it is.
  const height = useRef<number>(undefined);
  height.current = ending ? (height.current ?? card.current?.getBoundingClientRect().height) : undefined;

  const isDoubt = call.kind === "in_doubt";
  const { title, icon, tone } = ending ?? {
    title: KINDS[call.kind].title,
    icon: isDoubt ? "question" : "pause",
    tone: isDoubt ? "crash" : "warn",
  };
  const { forms } = KINDS[call.kind];
  const form = forms.find(({ kind }) => kind === draft?.form);
  return (
    <section
      ref={card}
      class={`pending ${draft?.late ? "bad" : tone}`}
      style={{ minHeight: height.current && `${height.current}px` }}
      aria-label={`${title}: ${plain(call.tool)}`}
      tabIndex={-1}
      data-item
    >
      <h3>
        <Icon name={icon} />
        <span class="state">{title}</span> <code>{plain(call.tool)}</code>
        {call.by && <span class="tag">for {call.by === OWNER ? "the owner" : `the role ${plain(call.by)}`}</span>}
        {call.path.length > 0 && <span class="tag">sub-agent {plain(call.agent)}</span>}
        {call.step && <span class="tag">step {plain(call.step)}</span>}
        {call.expiresAt !== undefined && !ending && <Deadline at={call.expiresAt} />}
      </h3>
      {form?.kind === "edit" && !ending && <span class="label">As proposed</span>}
      {/* A reason may quote the proposed arguments, which an edit has replaced. */}
      {call.reason && !ending?.args && <Prose text={withoutWaysOut(call.reason)} />}
      {isDoubt && (
        <p class="dim">
          It may have taken effect. Look in the other system for its idempotency key, <code>{call.idempotencyKey}</code>
        </p>
      )}
      <Exact value={ending?.args ?? call.args} />
      {ending?.args && <LeftOut proposed={call.args} edited={ending.args} />}
      {ending ? (
        <Outcome
          ending={ending}
          isLate={draft?.late !== undefined}
          typed={sending.isPending ? [] : typedIn(draft)}
          onDismiss={() => {
            forget();
            onDismiss();
          }}
        />
      ) : form && draft ? (
        <DecisionForm
          wording={form}
          draft={draft}
          isBusy={sending.isPending}
          isSettled={isSettled}
          onChange={change}
          onDecide={decide}
          onBack={() => {
            change({ form: undefined, error: undefined });
            keepFocus();
          }}
        />
      ) : (
        <fieldset class="actions" disabled={isMissing}>
          {call.kind === "approval" && (
            <button
              type="button"
              class="primary"
              aria-busy={sending.isPending}
              aria-disabled={!isSettled}
              // The first click of a double click may have closed a form, and put this button here.
              onClick={({ detail }) => detail < 2 && decide({ type: "approve" })}
            >
              <Icon name="check" /> Approve
            </button>
          )}
          {forms.map(({ kind, opener }) => (
            <button key={kind} type="button" disabled={sending.isPending} onClick={() => change({ form: kind })}>
              {opener}
            </button>
          ))}
          {draft?.texts?.edit !== undefined && (
            <span class="warning">Approve runs the arguments above, without your edit.</span>
          )}
        </fieldset>
      )}
      {!ending && <Failure error={draft?.error} />}
    </section>
  );
}

import { type ReactNode, useState } from "react";
import { dollars } from "../money.js";
import { PEOPLE } from "../people.js";
import { get, post, usePoll } from "./api.js";
import { Header } from "./frame.js";

type Pending = { id: string; kind: string; args: { orderId: number; item: string; cents: number } };
type Session = { id: string; owner: string; pending: Pending[] };
type Approval = Pending & { session: Session };
type Failure = { error: { message: string; decided?: { by?: string; decision: string } } };
type Outcome = { id: string; text: string; isMine: boolean };

const PAST: Record<string, string> = { approve: "approved", reject: "rejected" };

/** No tenant is named: the server lists only the manager's own. */
async function loadApprovals(): Promise<Approval[]> {
  const { sessions } = await get<{ sessions: { id: string }[] }>("/sessions?agent=refund&status=paused");
  const paused = await Promise.all(sessions.map(({ id }) => get<Session>(`/sessions/${encodeURIComponent(id)}`)));
  const calls = paused.flatMap((session) => session.pending.map((call) => ({ ...call, session })));
  return calls.filter(({ kind }) => kind === "approval");
}

async function decide({ id, session, args }: Approval, type: "approve" | "reject"): Promise<Outcome> {
  const refund = `the refund of ${dollars(args.cents)} for order #${args.orderId}`;
  const response = await post(`/sessions/${encodeURIComponent(session.id)}/resume`, { decisions: { [id]: { type } } });
  if (response.ok) return { id, isMine: true, text: `You ${PAST[type]} ${refund}.` };
  const { message, decided }: Failure["error"] = (await response.json()).error;
  if (!decided) throw new Error(message);
  return { id, isMine: false, text: `${decided.by} had already ${PAST[decided.decision]} ${refund}. That stands.` };
}

export function Approvals(): ReactNode {
  const { value, isDown } = usePoll(loadApprovals);
  // Kept apart from the list, so that an outcome stays once its approval has gone.
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);
  const [failure, setFailure] = useState("");
  const waiting = value?.filter(({ id }) => !outcomes.some((outcome) => outcome.id === id));

  function answer(approval: Approval, type: "approve" | "reject"): void {
    setFailure("");
    decide(approval, type).then(
      (outcome) => setOutcomes((all) => (all.some(({ id }) => id === outcome.id) ? all : [outcome, ...all])),
      (error: Error) => setFailure(`Your decision may not have been saved. Try again. (${error.message})`),
    );
  }

  return (
    <>
      <Header detail="Refunds to approve" isDown={isDown} />
      <div className="scroller">
        <div className="column">
          {failure && (
            <p className="notice" role="alert">
              {failure}
            </p>
          )}
          {waiting?.length === 0 && (
            <div className="empty">
              <h2>Nothing is waiting</h2>
              <p>Ask for a refund as this shop's customer in another tab, and it will appear here.</p>
            </div>
          )}
          {waiting?.[0] && <h3>Waiting for you</h3>}
          {waiting?.map((approval) => (
            <article className="card" key={approval.id}>
              <p>
                <small>
                  Order #{approval.args.orderId}, from {PEOPLE.find(({ id }) => id === approval.session.owner)?.name}
                </small>
                <b>
                  Refund {dollars(approval.args.cents)} for the {approval.args.item}
                </b>
              </p>
              <button type="button" onClick={() => answer(approval, "reject")}>
                Reject
              </button>
              <button type="button" className="primary" onClick={() => answer(approval, "approve")}>
                Approve
              </button>
            </article>
          ))}
          {outcomes[0] && <h3>Decided</h3>}
          {outcomes.map(({ id, text, isMine }) => (
            <p key={id} className={isMine ? "step done" : "notice"} role={isMine ? undefined : "alert"}>
              {text}
            </p>
          ))}
        </div>
      </div>
    </>
  );
}

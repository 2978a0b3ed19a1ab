import { type DynamicToolUIPart, getToolName, type ToolUIPart } from "ai";
import { type ReactNode, useCallback, useState } from "react";
import { dollars } from "../money.js";
import { get, usePoll } from "./api.js";
import type { SupportChat } from "./use-support-chat.js";

type Part = ToolUIPart | DynamicToolUIPart;

/** Handoffs and questions have parts of their own. */
const LABELS: Record<string, string> = {
  list_orders: "Look up your orders",
  time_zone: "Get the time zone from your browser",
  change_address: "Change the address",
  refund: "Start a refund",
};
const STATES: Partial<Record<Part["state"], string>> = {
  "output-available": "done",
  "output-denied": "failed",
  "output-error": "failed",
};

export function Call({ part, chat }: { part: Part; chat: SupportChat }): ReactNode {
  const tool = getToolName(part);
  if (tool === "refund" && part.state === "output-available")
    return <Refund {...(part.input as RefundInput)} sessionId={(part.output as { sessionId: string }).sessionId} />;
  if (part.state !== "approval-requested")
    return LABELS[tool] && <p className={`step ${STATES[part.state] ?? "waiting"}`}>{LABELS[tool]}</p>;

  const { orderId, address } = part.input as { orderId: number; address: string };
  const answer = (approved: boolean): unknown => chat.addToolApprovalResponse({ id: part.approval.id, approved });
  return (
    <div className="card">
      <p>
        <small>Needs your approval</small>{" "}
        <b>
          Send order #{orderId} to {address}?
        </b>
      </p>
      <button type="button" onClick={() => answer(false)}>
        Decline
      </button>
      <button type="button" className="primary" onClick={() => answer(true)}>
        Approve
      </button>
    </div>
  );
}

type RefundInput = { orderId: number; cents: number };

/** A background workflow has a session of its own, so its wait for a manager is not among the chat's parts. */
function Refund({ orderId, cents, sessionId }: RefundInput & { sessionId: string }): ReactNode {
  const [isOver, setOver] = useState(false);
  const load = useCallback(async (): Promise<string> => {
    const { status } = await get<{ status: string }>(`/sessions/${encodeURIComponent(sessionId)}`);
    return status;
  }, [sessionId]);
  const { value: status } = usePoll(isOver ? undefined : load);
  if (!isOver && ["completed", "failed", "cancelled"].includes(status ?? "")) setOver(true);

  return (
    <div className="card">
      <p>
        <small>Refund for order #{orderId}</small> <b>{dollars(cents)}</b>
      </p>
      {status === "paused" && <span className="badge waiting">Waiting for a manager</span>}
      {isOver && <span className="badge">{status === "completed" ? "Decided" : "Not made"}</span>}
    </div>
  );
}

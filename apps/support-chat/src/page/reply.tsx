import { isToolUIPart } from "ai";
import { Fragment, type ReactNode } from "react";
import { Call } from "./call.js";
import type { Message, SupportChat } from "./use-support-chat.js";

/** The agent that has the conversation at the end of a reply, or before the part at `index`. */
export function agentOf(reply: Message | undefined, index?: number): string {
  const handoff = reply?.parts.slice(0, index).findLast((part) => part.type === "data-handoff");
  return handoff?.data.agent ?? reply?.metadata?.agent ?? "triage";
}

export function Reply({ message, chat }: { message: Message; chat: SupportChat }): ReactNode {
  const { id, parts, metadata } = message;
  const isLast = chat.messages.at(-1)?.id === id;
  // The reply that brings a manager's answer follows no message, so there is nothing to ask again.
  const mayRegenerate = isLast && chat.messages.at(-2)?.role === "user" && metadata?.status !== "running";

  function view(part: Message["parts"][number], index: number): ReactNode {
    if (isToolUIPart(part)) return <Call part={part} chat={chat} />;
    switch (part.type) {
      case "text":
        return !isRetracted(parts.slice(index)) && <Speech agent={agentOf(message, index)} text={part.text} />;
      case "data-handoff":
        return (
          <p className="handoff">
            Handed from {agentOf(message, index)} to {part.data.agent}
          </p>
        );
      case "data-pending":
        return (
          part.data.status === "pending" && (
            <p className="step waiting">Waiting for {part.data.by === "owner" ? "this page" : "the staff"}</p>
          )
        );
      case "data-question":
        return isLast && <Choices choices={part.data.args.choices} choose={(text) => chat.sendMessage({ text })} />;
    }
  }

  return (
    <article className="reply">
      {parts.map((part, index) => (
        <Fragment key={index}>{view(part, index)}</Fragment>
      ))}
      {metadata?.error && <p className="notice">{metadata.error}</p>}
      {mayRegenerate && chat.connection === "up" && (
        <button type="button" className="quiet" onClick={() => chat.stop().then(() => chat.regenerate())}>
          Regenerate
        </button>
      )}
    </article>
  );
}

function Speech({ agent, text }: { agent: string; text: string }): ReactNode {
  return (
    <div className="speech" data-agent={agent}>
      <span className="avatar" aria-hidden>
        {agent[0]}
      </span>
      <b>{agent}</b>
      <div className="bubble">
        <p>{text}</p>
      </div>
    </div>
  );
}

function Choices({ choices, choose }: { choices: unknown; choose: (text: string) => void }): ReactNode {
  return (
    <div className="choices">
      {(Array.isArray(choices) ? choices : []).map((choice: string) => (
        <button type="button" key={choice} onClick={() => choose(choice)}>
          {choice}
        </button>
      ))}
    </div>
  );
}

/** Text is void if a retraction follows it in its own step. */
function isRetracted(rest: Message["parts"]): boolean {
  return rest.find(({ type }) => type === "step-start" || type === "data-retracted")?.type === "data-retracted";
}

import { type ReactNode, useEffect, useRef } from "react";
import { me } from "./api.js";
import { Composer } from "./composer.js";
import { Header } from "./frame.js";
import { agentOf, Reply } from "./reply.js";
import { Said } from "./said.js";
import { useSupportChat } from "./use-support-chat.js";

export function Chat({ id, onNew }: { id: string; onNew: () => void }): ReactNode {
  const chat = useSupportChat(id);
  const { messages, connection, error } = chat;
  const reply = messages.findLast(({ role }) => role === "assistant");
  const isWorking = connection === "up" && (chat.status === "submitted" || reply?.metadata?.status === "running");

  // The list is laid out from the bottom, so it follows new text unless the reader has scrolled up.
  const scroller = useRef<HTMLDivElement>(null);
  const lastSaid = messages.findLast(({ role }) => role === "user")?.id;
  useEffect(() => {
    if (lastSaid) scroller.current?.scrollTo(0, 0);
  }, [lastSaid]);

  return (
    <>
      <Header detail={`Talking to ${agentOf(reply)} · scripted model`} isDown={connection === "down"}>
        <button type="button" onClick={onNew}>
          New chat
        </button>
      </Header>
      <div className="scroller from-bottom" ref={scroller}>
        <div className="column" role="log">
          {messages.length === 0 && connection === "up" && (
            <div className="empty">
              <h2>Hello, {me.name}. How can we help?</h2>
              <p>The replies come from a scripted model, which understands the suggestions below.</p>
            </div>
          )}
          {messages.map((message) =>
            message.role === "user" ? (
              <Said key={message.id} message={message} chat={chat} />
            ) : (
              <Reply key={message.id} message={message} chat={chat} />
            ),
          )}
          {isWorking && (
            <p className="typing" role="img" aria-label="Working">
              <i />
              <i />
              <i />
            </p>
          )}
          {error && connection === "up" && !reply?.metadata?.error && (
            <p className="notice" role="alert">
              {error.message}{" "}
              <button type="button" onClick={chat.retry}>
                Try again
              </button>
            </p>
          )}
        </div>
      </div>
      <Composer send={chat.sendMessage} />
    </>
  );
}

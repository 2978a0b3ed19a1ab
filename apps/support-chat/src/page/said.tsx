import { type ReactNode, useState } from "react";
import { isUnsent, type Message, type SupportChat } from "./use-support-chat.js";

/** One of the customer's messages, which they can edit in place. */
export function Said({ message, chat }: { message: Message; chat: SupportChat }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const text = message.parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  const files = message.parts.filter((part) => part.type === "file");
  const isUp = chat.connection === "up";

  async function save(form: FormData): Promise<void> {
    setEditing(false);
    if (form.get("text") === text) return;
    // Or useChat would go on showing the reply that the edit drops.
    await chat.stop();
    void chat.sendMessage({ text: String(form.get("text")), files, messageId: message.id });
  }

  if (isEditing)
    return (
      <form className="card editor" action={save}>
        <input name="text" aria-label="Edited message" defaultValue={text} required ref={focus} />
        <button type="button" onClick={() => setEditing(false)}>
          Cancel
        </button>
        <button type="submit" className="primary" disabled={!isUp}>
          Save
        </button>
      </form>
    );

  const isQueued = message.metadata?.status === "queued";
  return (
    <article className="said" data-waiting={isQueued || isUnsent(message)}>
      {isUp && (
        <button type="button" className="quiet" onClick={() => setEditing(true)}>
          Edit
        </button>
      )}
      <div className="bubble">
        {files.map(({ filename, url }) => (
          <span className="file" key={`${filename} ${url}`}>
            {filename}
          </span>
        ))}
        {text && <p>{text}</p>}
      </div>
      {isQueued && <small>Queued</small>}
      {isUnsent(message) && !isUp && <small>Will be sent when the server is back</small>}
    </article>
  );
}

function focus(input: HTMLInputElement | null): void {
  input?.focus();
}

import { convertFileListToFileUIParts, type FileUIPart } from "ai";
import { type ChangeEvent, type ReactNode, type SubmitEvent, useState } from "react";
import type { SupportChat } from "./use-support-chat.js";

const SUGGESTIONS = [
  "I'd like a refund",
  "Any news?",
  "Where is my parcel?",
  "Send it to 12 Mill Lane",
  "What was I charged?",
];
/** Well under the server's limit of 10 MiB for a request. */
const MAX_FILE_BYTES = 2_000_000;

/** It is never disabled: the server takes a message at any time, and one that cannot be sent now is sent later. */
export function Composer({ send }: { send: SupportChat["sendMessage"] }): ReactNode {
  const [text, setText] = useState("");
  const [files, setFiles] = useState<FileUIPart[]>([]);
  const [isTooLarge, setTooLarge] = useState(false);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (text.trim()) void send({ text, files });
    else if (files.length > 0) void send({ files });
    setText("");
    setFiles([]);
    setTooLarge(false);
  }

  async function attach({ target }: ChangeEvent<HTMLInputElement>): Promise<void> {
    const fits = (target.files?.[0]?.size ?? 0) <= MAX_FILE_BYTES;
    setTooLarge(!fits);
    if (fits) setFiles(await convertFileListToFileUIParts(target.files ?? undefined));
    target.value = "";
  }

  return (
    <footer className="column">
      <div className="suggestions">
        {SUGGESTIONS.map((text) => (
          <button type="button" key={text} onClick={() => send({ text })}>
            {text}
          </button>
        ))}
      </div>
      {isTooLarge && (
        <p className="notice" role="alert">
          Choose a file of up to 2 MB.
        </p>
      )}
      <form className="composer" onSubmit={submit}>
        <label className="attach" title="Attach a file">
          +<input type="file" aria-label="Attach a file" onChange={attach} />
        </label>
        {files[0] && (
          <button type="button" className="file" title="Remove" onClick={() => setFiles([])}>
            {files[0].filename} ×
          </button>
        )}
        <input
          aria-label="Message"
          placeholder="Write at any time"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <button type="submit" className="primary">
          Send
        </button>
      </form>
    </footer>
  );
}

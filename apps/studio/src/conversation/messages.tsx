import type { JSX } from "preact";
import type { Overview, Row } from "../session/outline.js";
import { useDetails } from "../session/use-details.js";
import { Icon } from "../shell/icon.js";
import { duration, moment } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { Prose, Value } from "../text/prose.js";
import { Attachments } from "./attachments.js";
import { RowText } from "./row-text.js";

/** A message that was delivered sooner than this did not wait for anything. */
const NOTICEABLE_MS = 1000;

/** What a run began with. */
export function Prompt({ row }: { row: Row }): JSX.Element {
  const { details } = useDetails(row, Boolean(row.cut?.media ?? row.cut?.input));
  return (
    <div class="message prompt">
      <Heading row={row} speaker={speakerOf(row)} />
      {details.paradigm === "workflow" ? (
        <Value label="Input" value={details.input} />
      ) : (
        <RowText row={row} name="task" />
      )}
      <Attachments media={details.media} />
    </div>
  );
}

/** A message that joined a run which was under way. */
export function DeliveredMessage({ row }: { row: Row }): JSX.Element {
  const { details } = useDetails(row, row.cut?.media !== undefined);
  return (
    <div class="message prompt">
      <Heading row={row} speaker={speakerOf(row)} />
      <RowText row={row} name="text" />
      <Attachments media={details.media} />
    </div>
  );
}

export function UndeliveredMessages({ messages }: Pick<Overview, "messages">): JSX.Element {
  return (
    <>
      {messages.map(({ status, afterRun, text }, index) => (
        <div key={index} class="message prompt undelivered">
          <div class="byline">
            <span class="label">Message</span>
            <span class="delivery">
              <Icon name={status === "sent" ? "ring" : "pause"} />
              {status === "sent" ? "Sent, and not yet taken in" : `Queued for the next ${afterRun ? "run" : "turn"}`}
            </span>
          </div>
          <Prose text={text} />
        </div>
      ))}
    </>
  );
}

function Heading({ row: { start, details }, speaker }: { row: Row; speaker: string }): JSX.Element {
  const waited = typeof details.sentAt === "number" ? start - details.sentAt : undefined;
  return (
    <div class="byline">
      <span class="label">{speaker}</span>
      {waited !== undefined && (
        <span class="delivery">
          <Icon name="check" />
          Delivered{waited >= NOTICEABLE_MS && ` after ${duration(waited)}`}
        </span>
      )}
      <time class="dim">{moment(start)}</time>
    </div>
  );
}

function speakerOf({ name, thread, details }: Row): string {
  if (details.paradigm === "workflow") return `Workflow ${plain(name)}`;
  if (thread !== "") return `Task for ${plain(name)}`;
  if (details.source === "background") return "From the background";
  return details.paradigm === "plan" ? "Plan" : "User";
}

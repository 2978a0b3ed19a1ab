import type { JSX } from "preact";
import { Outcome } from "../conversation/call.js";
import { Disclosure } from "../session/disclosure.js";
import type { Row } from "../session/outline.js";
import { RowDetails, statusOfRow } from "../session/row-details.js";
import { Icon } from "../shell/icon.js";
import { lookOf, Status } from "../shell/status.js";
import { gistOf, plain } from "../text/plain.js";
import { SendEventButton } from "./send-event.js";
import { waitInWords } from "./wait-words.js";

/** One keyed step, on the line that runs down through a workflow. */
export function WorkflowStep({ row }: { row: Row }): JSX.Element {
  const { name, details, wait } = row;
  const status = statusOfRow(row);
  const [tone, icon] = lookOf(status);
  const waiting = waitInWords(row);
  // The arguments of `w`'s own methods say nothing that the key and the wait do not.
  const hasArguments = !name.startsWith("w.") || name === "w.start";
  const summary = (
    <>
      <code>{plain(String(details.step ?? name))}</code>
      <span class="gist">
        {plain(name)} {hasArguments && gistOf(details.args)}
      </span>
      <Status status={status} />
      {waiting && <span class="wait-words">{waiting}</span>}
      {!(waiting && (details.expired || wait?.kind === "timer")) && <Outcome row={row} />}
    </>
  );
  return (
    <div class={`workflow-step ${tone}`}>
      <span class="node">
        <Icon name={icon} />
      </span>
      <div>
        <Disclosure id={row.id} class="call" summary={summary}>
          <RowDetails row={row} />
        </Disclosure>
        {status === "waiting" && wait?.event !== undefined && <SendEventButton name={wait.event} />}
      </div>
    </div>
  );
}

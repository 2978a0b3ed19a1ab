import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Row } from "../session/outline.js";
import { useDetails } from "../session/use-details.js";
import { Failure } from "../shell/states.js";
import { Prose, Sought } from "../text/prose.js";

/** One of a row's texts. Of a long one the row has the start, and the rest is read when it is asked or searched for. */
export function RowText({
  row,
  name,
  isMarkdown,
}: {
  row: Row;
  name: string;
  isMarkdown?: boolean;
}): JSX.Element | null {
  const [isExpanded, setExpanded] = useState(false);
  const wholeLength = row.cut?.[name];
  const isSought = useContext(Sought) !== "";
  const { details, error } = useDetails(row, wholeLength !== undefined && (isExpanded || isSought));
  const text = details[name] ?? row.details[name];
  if (!text) return null;
  return (
    <>
      <Prose text={String(text)} isMarkdown={isMarkdown} wholeLength={wholeLength} onExpand={() => setExpanded(true)} />
      <Failure error={error} />
    </>
  );
}

import type { Citation } from "@nonoka/core";
import type { JSX } from "preact";
import { isDeleted } from "../api/deleted.js";
import { Disclosure } from "../session/disclosure.js";
import type { Row } from "../session/outline.js";
import { useScene } from "../session/scene.js";
import { useDetails } from "../session/use-details.js";
import { dollars, words } from "../text/figures.js";
import { gistOf, plain } from "../text/plain.js";
import { Prose } from "../text/prose.js";
import { linkable, WebLink } from "../text/web-link.js";
import { Note } from "./note.js";
import { RowText } from "./row-text.js";

/** A reply's reasoning, its commentary, the tools that its vendor ran, its answer and its sources. */
export function Reply({ row }: { row: Row }): JSX.Element {
  const { session, onFork } = useScene();
  const { details } = useDetails(row, Boolean(row.cut?.sources ?? row.cut?.vendorTools));
  const { agent, point, costUsd, reasoning, commentary, text, error } = row.details;
  if (error !== undefined) return <FailedReply row={row} />;
  const vendorTools = (details.vendorTools ?? []) as { name: string; input?: unknown }[];
  const sources = (details.sources ?? []) as Citation[];
  return (
    <div class="message reply">
      <div class="byline">
        {agent && <strong class="speaker">{plain(String(agent))}</strong>}
        <span class="label">
          {plain(row.name)}
          {point && " · outside the conversation"}
          {typeof costUsd === "number" && ` · ${dollars(costUsd)}`}
        </span>
        {!point && row.thread === "" && !isDeleted(session.id) && (
          <button type="button" class="link" onClick={() => onFork(row.seq - 1)}>
            Fork here
          </button>
        )}
      </div>
      {reasoning && (
        <Disclosure id={row.id} class="reasoning" summary="Reasoning">
          <Reasoning row={row} />
        </Disclosure>
      )}
      {commentary && (
        <div class="commentary">
          <span class="label">Commentary</span>
          <RowText row={row} name="commentary" isMarkdown />
        </div>
      )}
      {vendorTools.map(({ name, input }, index) => (
        <div key={index} class="vendor-tool">
          <code>{plain(name)}</code> <span class="gist">{gistOf(input)}</span>{" "}
          <span class="tag">run by the vendor</span>
        </div>
      ))}
      <RowText row={row} name={text ? "text" : "refusal"} isMarkdown />
      {sources.length > 0 && (
        <ol class="sources" aria-label="Sources">
          {sources.map((source) => (
            <Source key={source.url ?? source.title} {...source} />
          ))}
        </ol>
      )}
    </div>
  );
}

function FailedReply({ row }: { row: Row }): JSX.Element {
  const { name, status = "" } = row;
  const what = status === "bad_reply" ? "wrote a reply that its server could not use" : `failed: ${words(status)}`;
  return (
    <Note tone="bad" icon="cross" title={`${plain(name)} ${what}`}>
      <RowText row={row} name="error" />
    </Note>
  );
}

function Reasoning({ row }: { row: Row }): JSX.Element {
  return <Prose text={String(useDetails(row).details.reasoning ?? "")} />;
}

function Source({ url, title }: Citation): JSX.Element {
  const address = linkable(url);
  if (!address) return <li>{plain([title, url].filter(Boolean).join(" · "))}</li>;
  const text = plain(title ?? address.href);
  return (
    <li>
      <WebLink address={address} text={text}>
        {text}
      </WebLink>
    </li>
  );
}

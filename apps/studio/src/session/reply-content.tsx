import { type AssistantMessage, type Citation, redact } from "@nonoka/core";
import { sourcesOf } from "@nonoka/core/internal";
import type { JSX } from "preact";
import { gistOf, Prose, plain } from "../text/plain.js";
import { Disclosure } from "./disclosure.js";

/** A reply's reasoning, its commentary, the tools that its vendor ran, its answer and its sources. */
export function ReplyContent({ message }: { message: AssistantMessage }): JSX.Element {
  const thoughts = message.content.filter((part) => part.type === "reasoning");
  const texts = message.content.filter((part) => part.type === "text");
  const reasoning = thoughts.map(({ text }) => text).join("");
  const commentary = texts.flatMap((part) => (part.commentary ? part.text : [])).join("\n");
  const answer = texts.flatMap((part) => (part.commentary ? [] : part.text)).join("");
  const sources = sourcesOf(message);
  return (
    <>
      {reasoning && (
        <Disclosure class="reasoning" summary="Reasoning">
          <Prose text={reasoning} />
        </Disclosure>
      )}
      {commentary && (
        <div class="commentary">
          <span class="label">Commentary</span>
          <Prose text={commentary} />
        </div>
      )}
      {thoughts
        .flatMap(({ vendorTool }) => vendorTool ?? [])
        .map(({ name, input }, index) => (
          <div key={index} class="vendor-tool">
            <code>{plain(name)}</code> <span class="gist">{gistOf(input)}</span>{" "}
            <span class="tag">run by the vendor</span>
          </div>
        ))}
      {answer && <Prose text={answer} />}
      {sources.length > 0 && (
        <ol class="sources" aria-label="Sources">
          {sources.map((source) => (
            <Source key={source.url ?? source.title} {...source} />
          ))}
        </ol>
      )}
    </>
  );
}

/** A link names its host, since a title can claim to be any site. */
function Source({ url, title }: Citation): JSX.Element {
  const address = url && URL.canParse(url) ? new URL(url) : undefined;
  const isWeb = address?.protocol === "http:" || address?.protocol === "https:";
  // A link would give away a credential that the text hides.
  if (!address || !isWeb || redact(url) !== url) return <li>{plain([title, url].filter(Boolean).join(" · "))}</li>;
  return (
    <li>
      <a href={address.href} target="_blank" rel="noopener noreferrer">
        {plain(title ?? address.href)}
      </a>
      {title && ` · ${address.host}`}
    </li>
  );
}

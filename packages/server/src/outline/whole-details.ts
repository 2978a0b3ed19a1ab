import type { Api } from "../options.js";
import { recordsOf, type Visible } from "../sessions/records.js";
import type { Entry } from "./outline.js";
import { withPreviews } from "./previews.js";
import { type Span, SpanFeed } from "./span-feed.js";

/** An entry's details, with whatever has only a preview read again from its records. */
export async function wholeDetails(api: Api, session: Visible, entry: Entry): Promise<Span["details"]> {
  const { details, cut } = withPreviews(entry.span.details);
  if (!cut) return details;
  const feed = new SpanFeed();
  let whole: Span | undefined;
  for (const seq of [...entry.seqs])
    for await (const record of recordsOf(api, session, seq, seq + 1))
      whole = feed.add(record).find(({ id }) => id === entry.span.id) ?? whole;
  for (const name of Object.keys(cut)) details[name] = whole?.details[name] ?? details[name];
  return details;
}

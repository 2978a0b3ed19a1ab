import { ModelError } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import { parseKeepingArguments } from "./exact-arguments.js";

/** One event of a stream, or the whole body of a reply that was not streamed. */
export interface Payload {
  value: object;
  isWhole: boolean;
}

const EVENT_LINE = /^(data|event|id|retry|): ?/;

/**
 * Reads a body as server-sent events or as plain JSON, by what it holds: servers ignore `stream`, and mislabel what they
 * send. The SDK's reader finds no events in plain JSON, and rounds numbers.
 */
export async function* payloadsOf(response: Response): AsyncGenerator<Payload> {
  let data: string[] = [];
  let plain = "";
  let hasEvents = false;
  for await (const line of linesOf(response)) {
    const [prefix, field] = EVENT_LINE.exec(line) ?? [];
    if (field === "data") data.push(line.slice(prefix?.length));
    else if (field === undefined) plain += line;
    if (line) continue;
    const text = data.join("\n").trim();
    data = [];
    if (!text || text.startsWith("[DONE]")) continue;
    hasEvents = true;
    yield { value: objectIn(text), isWhole: false };
  }
  const rest = plain.trim();
  // After events, plain JSON is an error that the server did not frame.
  if (hasEvents ? rest.startsWith("{") : rest)
    yield { value: /^[{[]/.test(rest) ? objectIn(rest) : {}, isWhole: !hasEvents };
}

function objectIn(json: string): object {
  try {
    const value = parseKeepingArguments(json);
    return isObject(value) ? value : {};
  } catch (cause) {
    throw new ModelError("network", "The reply broke off, or is not valid JSON.", { cause });
  }
}

/** Ends with a blank line, which closes the last event. */
async function* linesOf({ body }: Response): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let open = "";
  for await (const bytes of body ?? []) {
    const [first = "", ...others] = decoder.decode(bytes, { stream: true }).split("\n");
    open += first;
    for (const next of others) {
      yield open.endsWith("\r") ? open.slice(0, -1) : open;
      open = next;
    }
  }
  yield* [open + decoder.decode(), ""];
}

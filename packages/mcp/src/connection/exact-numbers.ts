// The SDK reads messages with JSON.parse, so a number that it would round is quoted before the SDK sees it.
import { findInexactNumber, isObject, parseExactJson } from "@nonoka/core/internal";

/** Stands before the digits of such a number in a list of tools, where a plain string would pass for the server's own. */
const MARK = "\0inexact:";

/** A message's text, with such numbers as strings if it answers a call, and as marked strings if it lists tools. */
export function withExactNumbers(json: string): string {
  if (!findInexactNumber(json)) return json;
  try {
    const exact = parseExactJson(json);
    if ([exact].flat().some(listsTools)) return JSON.stringify(marked(exact, JSON.parse(json)));
    return [exact].flat().some(answersCall) ? JSON.stringify(exact) : json;
  } catch {
    // Whoever reads it next reports that it is not JSON.
    return json;
  }
}

/** The same for the messages in an HTTP response, whether it is plain JSON or a stream of events. */
export function exactResponse(response: Response): Response {
  const mediaType = response.headers.get("content-type")?.split(";")[0]?.trim().toLowerCase();
  const isStream = mediaType === "text/event-stream";
  if (!response.ok || !response.body || !(isStream || mediaType === "application/json")) return response;
  const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(isStream ? eachEvent() : wholeBody());
  return new Response(text.pipeThrough(new TextEncoderStream()), response);
}

/** The number as the server wrote it, if this part of a tool's definition is one that JavaScript would round. */
export function markedNumber(value: unknown): string | undefined {
  return typeof value === "string" && value.startsWith(MARK) ? value.slice(MARK.length) : undefined;
}

/** The two readings of a text differ only at those numbers. */
function marked(exact: unknown, rounded: unknown): unknown {
  if (typeof exact === "string" && typeof rounded === "number") return MARK + exact;
  if (Array.isArray(exact) && Array.isArray(rounded)) return exact.map((item, at) => marked(item, rounded[at]));
  if (!isObject(exact) || !isObject(rounded)) return exact;
  return Object.fromEntries(Object.entries(exact).map(([key, item]) => [key, marked(item, rounded[key])]));
}

function listsTools(message: unknown): boolean {
  return isObject(message) && isObject(message.result) && Array.isArray(message.result.tools) && !answersCall(message);
}

function answersCall(message: unknown): boolean {
  if (!isObject(message)) return false;
  const { result } = message;
  return "error" in message || (isObject(result) && ("content" in result || "structuredContent" in result));
}

function wholeBody(): TransformStream<string, string> {
  let body = "";
  return new TransformStream({
    transform(chunk) {
      body += chunk;
    },
    flush: (controller) => controller.enqueue(withExactNumbers(body)),
  });
}

/** Holds back an event's data, which may span lines, until the blank line that ends the event. */
function eachEvent(): TransformStream<string, string> {
  let unfinished = "";
  let isAfterCr = false;
  const data: string[] = [];
  const pass = (line: string): string => {
    if (line.startsWith("data:")) {
      data.push(line.slice("data:".length));
      return "";
    }
    if (line !== "" || data.length === 0) return `${line}\n`;
    return `data:${withExactNumbers(data.splice(0).join("\n")).replaceAll("\n", "\ndata:")}\n\n`;
  };
  return new TransformStream({
    transform(chunk, controller) {
      const lines = (isAfterCr ? chunk.replace(/^\n/, "") : chunk).split(/\r\n?|\n/);
      isAfterCr = chunk.endsWith("\r");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      controller.enqueue(lines.map(pass).join(""));
    },
  });
}

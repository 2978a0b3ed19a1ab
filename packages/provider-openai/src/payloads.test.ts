import { type ModelDelta, textOf } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import { chunk } from "../../testing/test/provider-backends/chat.js";
import {
  callsOf,
  frames,
  QUESTION,
  type Responder,
  request,
  sse,
  stored,
} from "../../testing/test/provider-backends/loopback.js";
import { APIS, exchange, PROTOCOLS } from "../test/exchange.js";
import { openai } from "./index.js";

const HI = { type: "reply", content: [{ type: "text", text: "Hi." }], finish: "stop" } as const;
const raw =
  (text: string, type = "text/event-stream"): Responder =>
  (response) =>
    response.writeHead(200, { "content-type": type }).end(text);

describe.each(APIS)("on %s", (api) => {
  const protocol = PROTOCOLS[api];

  it("streams though nobody follows the reply, unless told not to", async () => {
    const plain = await exchange({}, { api, stream: false });

    expect((await exchange({}, { api })).body.stream).toBe(true);
    expect([plain.body.stream, plain.body.stream_options, textOf(plain.reply)]).toEqual([undefined, undefined, "Hi."]);
  });

  it.each(["application/json", "text/event-stream", "text/plain"])("reads plain JSON labelled %s", async (type) => {
    const deltas: ModelDelta[] = [];
    const whole = raw(`\n  \n${JSON.stringify(protocol.whole(HI), null, 2)}`, type);

    const { reply } = await exchange({ onDelta: (delta) => deltas.push(delta) }, { api }, whole);

    expect([textOf(reply), reply.finish, deltas]).toEqual(["Hi.", "stop", [{ type: "text", text: "Hi." }]]);
  });

  it("reads events labelled as JSON", async () => {
    const events = raw(frames([...protocol.content(HI), ...protocol.ending(HI)]), "application/json");

    expect(textOf((await exchange({}, { api }, events)).reply)).toBe("Hi.");
  });

  it.each([
    ["nothing", "", "network"],
    ["half of a JSON text", '{"choices":[{"mess', "network"],
    ["a web page", "<html>\n</html>", "server"],
    ["an error after its events", `${frames(protocol.content(HI))}{"error":{"code":429}}`, "rate_limit"],
  ])("fails on a body with %s", async (_, text, kind) => {
    await expect(exchange({}, { api }, raw(text))).rejects.toMatchObject({ kind });
  });

  it.each(["an object", "text"])("keeps every digit of arguments that come as %s, there and back", async (form) => {
    const written = '{"id":9007199254740993,"in":[{"n":-18446744073709551615},1.5,null],"s":"9007199254740993"}';
    const asking = {
      type: "reply",
      content: [{ type: "tool_call", id: "a", name: "look", arguments: "@" }],
      finish: "tool_calls",
    } as const;
    const filled = (text: string) => raw(text.replaceAll('"@"', form === "text" ? JSON.stringify(written) : written));

    for (const text of [
      JSON.stringify(protocol.whole(asking)),
      frames([...protocol.content(asking), ...protocol.ending(asking)]),
    ]) {
      const { reply } = await exchange({}, { api }, filled(text));
      const next = await exchange({ messages: [QUESTION, ...stored(reply)] }, { api });

      expect(callsOf(reply)).toEqual([["a", "look", written]]);
      expect(next.raw).toContain(JSON.stringify(written));
    }
  });
});

it("reads events that arrive a byte at a time, with CRLF, comments, data on two lines and no last line break", async () => {
  const text = `: wait\r\n\r\ndata:{"choices":\r\ndata: [{"delta":{"content":"né📦"}}]}\r\n\r\ndata: ${JSON.stringify(chunk({}, "stop"))}`;
  const bytes = [...Buffer.from(text)].map((byte) => Uint8Array.of(byte));
  const fetch = async () => new Response(ReadableStream.from(bytes));

  expect(textOf(await openai({ api: "chat", apiKey: "key", fetch }).generate(request()))).toBe("né📦");
});

it("takes a call that Groq could not parse, reported inside the stream, for the model's mistake", async () => {
  const error = { message: "Failed to call a function.", code: "tool_use_failed", status_code: 400 };

  await expect(exchange({}, {}, sse({ error }))).rejects.toMatchObject({ kind: "bad_reply" });
});

it("takes a call that was demanded, and did not come, for the model's mistake too", async () => {
  const error = {
    message: "Tool choice is required, but no tool was called.",
    code: "tool_use_failed",
    status_code: 400,
  };

  await expect(exchange({ toolChoice: "required" }, {}, sse({ error }))).rejects.toMatchObject({ kind: "bad_reply" });
});

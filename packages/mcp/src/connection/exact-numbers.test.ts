import { expect, it } from "vitest";
import { exactResponse } from "./exact-numbers.js";

it.each(["\n", "\r\n", "\r"])("keeps an event that spans lines ended by %j, and comes byte by byte", async (end) => {
  const lines = [": hi", "id: 7", 'data: {"result":{"structuredContent":', 'data: ["é",-9007199254740993]}}', ""];
  const bytes = Buffer.from([...lines, "data: not", "data: JSON 9007199254740993", "", ""].join(end));
  const body = new ReadableStream({
    start(controller) {
      for (const byte of bytes) controller.enqueue(Uint8Array.of(byte));
      controller.close();
    },
  });

  const response = exactResponse(new Response(body, { headers: { "content-type": "text/event-stream" } }));

  expect(await response.text()).toBe(
    ': hi\nid: 7\ndata:{"result":{"structuredContent":["é","-9007199254740993"]}}\n\ndata: not\ndata: JSON 9007199254740993\n\n',
  );
});

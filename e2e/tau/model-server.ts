import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { requestFault } from "./checks.js";
import { type ChatMessage, CLOSING_REPLY, type Conversation } from "./recordings.js";

export interface ModelServer {
  baseURL: string;
  /** By conversation, the number of messages in each request that was answered, the system prompt aside. */
  answered: Map<string, number[]>;
  faults: string[];
  close(): void;
}

const USAGE = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
const PIECES = /[\s\S]{1,80}/gu;

/** A Chat Completions server on loopback. A request's `model` names the conversation whose next reply it gets. */
export async function startModelServer(conversations: Conversation[]): Promise<ModelServer> {
  const answered = new Map(conversations.map(({ id }): [string, number[]] => [id, []]));
  const faults: string[] = [];

  const server = createServer(async (request, response) => {
    const { model, messages, stream } = (await json(request)) as {
      model: string;
      messages: ChatMessage[];
      stream?: boolean;
    };
    const conversation = conversations.find(({ id }) => id === model);
    const fault = conversation ? requestFault(conversation, messages) : "There is no such conversation.";
    if (fault) {
      faults.push(`${model}: ${fault}`);
      return sendJson(response, 400, { error: { message: fault } });
    }
    answered.get(model)?.push(messages.length - 1);
    const message = conversation?.messages[messages.length - 1] ?? { role: "assistant", content: CLOSING_REPLY };
    const finish_reason = message.tool_calls ? "tool_calls" : "stop";
    if (!stream)
      return sendJson(response, 200, { model, choices: [{ index: 0, message, finish_reason }], usage: USAGE });

    const chunks = [
      ...deltasOf(message).map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
      { choices: [{ index: 0, delta: {}, finish_reason }] },
      { choices: [], usage: USAGE },
    ];
    const events = [...chunks.map((chunk) => JSON.stringify({ model, ...chunk })), "[DONE]"];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((data) => `data: ${data}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const { port } = server.address() as AddressInfo;
  return {
    baseURL: `http://127.0.0.1:${port}/v1`,
    answered,
    faults,
    close: () => server.close().closeAllConnections(),
  };
}

function deltasOf({ content, tool_calls = [] }: ChatMessage): object[] {
  const callDeltas = tool_calls.flatMap(({ id, type, function: { name, arguments: written } }, index) => [
    { index, id, type, function: { name, arguments: "" } },
    ...(written.match(PIECES) ?? []).map((piece) => ({ index, function: { arguments: piece } })),
  ]);
  return [
    { role: "assistant" },
    ...(content?.match(PIECES) ?? []).map((piece) => ({ content: piece })),
    ...callDeltas.map((delta) => ({ tool_calls: [delta] })),
  ];
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

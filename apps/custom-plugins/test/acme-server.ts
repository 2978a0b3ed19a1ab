import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import type { ProviderScenario, ScenarioPart } from "@nonoka/testing";

const REJECTIONS = {
  invalid_request: [400, "No such model."],
  context_overflow: [400, "The prompt is too long."],
  auth: [401, "Unknown key:"],
  quota: [402, "Pay first."],
  rate_limit: [429, "Slow down."],
  server: [500, "It broke."],
};

function eventsOf(part: ScenarioPart) {
  if (part.type === "tool_call") return [{ ...part, type: "call" }];
  return [
    { type: part.type, text: part.text.slice(0, 4) },
    { ...part, text: part.text.slice(4) },
  ];
}

/** The suite's awkward histories prove something only if the server refuses what the real one would. */
function faultOf({ turns }) {
  const parts = turns.flatMap((turn) => turn.parts);
  const calls = parts.filter(({ type }) => type === "call");
  const ids = calls.map(({ id }) => id);
  if (new Set(ids).size < ids.length) return "A call id is used twice.";
  if (calls.some((call) => call.arguments?.constructor !== Object)) return "Arguments must be an object.";
  if (turns.some(({ role, call }) => role === "tool" && !ids.includes(call))) return "A result has no call.";
  if (parts.some(({ type, signature }) => type === "reasoning" && !signature)) return "Reasoning must be signed.";
  if (parts.some(({ type, text }) => type === "text" && !text)) return "Text must not be empty.";
}

/** Plays a scripted scenario in Acme's protocol, on a loopback port. */
export async function serveAcme(scenario: ProviderScenario) {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push(body);
    const fault = faultOf(JSON.parse(body));
    if (fault) return response.writeHead(400).end(fault);
    if (scenario.type === "rejection") {
      const [status, message] = REJECTIONS[scenario.kind];
      if (scenario.retryAfterSeconds) response.setHeader("retry-after", scenario.retryAfterSeconds);
      return response.writeHead(status).end(status === 401 ? `${message} ${request.headers.authorization}` : message);
    }
    const send = (event) => new Promise((sent) => response.write(`data: ${JSON.stringify(event)}\n\n`, sent));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of scenario.content.flatMap(eventsOf)) await send(event);
    if (scenario.type === "reply") {
      const { finish, usage } = scenario;
      const counts = usage && { input: usage.inputTokens, output: usage.outputTokens, cached: usage.cacheReadTokens };
      await send({ type: "done", finish, usage: counts });
    } else if (scenario.how === "stall") return;
    else if (scenario.how === "disconnect") return response.destroy();
    else if (scenario.how === "error") await send({ type: "error", message: "Overloaded." });
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests: () => requests,
    close: () => server.close().closeAllConnections(),
  };
}

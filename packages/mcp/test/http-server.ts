import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

interface Message {
  id?: number;
  method: string;
  params?: { protocolVersion?: string };
}

/** A Streamable HTTP server with one tool, `act`. Each entry of `faults` takes over one call. */
export async function httpServer({ token }: { token?: string } = {}) {
  const state = {
    token,
    session: "",
    handshakes: 0,
    calls: 0,
    ended: [] as unknown[],
    headers: [] as IncomingHttpHeaders[],
    tools: ["act"],
    faults: [] as ((response: ServerResponse) => void)[],
  };
  const resultOf = ({ method, params }: Message) => {
    if (method === "initialize") {
      state.session = `session-${++state.handshakes}`;
      return {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "http", version: "1" },
      };
    }
    if (method === "tools/list")
      return { tools: state.tools.map((name) => ({ name, inputSchema: { type: "object" } })) };
    return method === "tools/call" ? { content: [{ type: "text", text: "acted" }] } : {};
  };
  const server = createServer(async (request, response) => {
    const { authorization, "mcp-session-id": session } = request.headers;
    state.headers.push(request.headers);
    if (state.token && authorization !== `Bearer ${state.token}`)
      return response.writeHead(401).end(`Unknown: ${authorization?.slice(7)}`);
    if (request.method === "DELETE") state.ended.push(session);
    if (request.method !== "POST") return response.writeHead(405).end();

    const message = (await json(request)) as Message;
    if (message.method !== "initialize" && session !== state.session) return response.writeHead(404).end();
    if (message.id === undefined) return response.writeHead(202).end();
    if (message.method === "tools/call") {
      state.calls++;
      const fault = state.faults.shift();
      if (fault) return fault(response);
    }
    const answer = JSON.stringify({ jsonrpc: "2.0", id: message.id, result: resultOf(message) });
    // With no connection kept alive, a request to a stopped server is always refused outright.
    response.writeHead(200, {
      "content-type": "text/event-stream",
      "mcp-session-id": state.session,
      connection: "close",
    });
    response.end(`data: ${answer}\n\n`);
  });
  const stop = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  server.maxRequestsPerSocket = 1;
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(async () => void (await stop()));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, state, stop };
}

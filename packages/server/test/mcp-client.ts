import { randomUUID } from "node:crypto";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { onTestFinished } from "vitest";
import { TOKEN } from "./fixtures.js";

/** The official client, connected to a server's `/mcp`. */
export async function mcpClient(url: string, token = TOKEN, options = {}) {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const transport = new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit, ...options });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return { ...toolsOf(client), transport };
}

/** Each gives the result's structured content. */
function toolsOf(client) {
  const call = async (name: string, args: object, options?: object) =>
    (await client.callTool({ name, arguments: args }, undefined, options)).structuredContent;
  return {
    client,
    call,
    ask: (args = {}, options?: object) =>
      call("support", { prompt: "Refund me", requestId: randomUUID(), ...args }, options),
    status: (sessionId: string, options?: object) => call("run_status", { sessionId }, options),
    cancel: (sessionId: string) => call("cancel_run", { sessionId }),
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
  };
}

// A server on the official SDK, over the transport that its argument names. Over HTTP, it prints its port.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";

const [mode, paging = "once"] = process.argv.slice(2);
const object = (properties) => ({ type: "object", properties });
const day = { type: "string", format: "date-time", pattern: "^\\d+Z$" };
const row = { name: "row", inputSchema: object({ id: { type: "integer", maximum: "#9223372036854775807" } }) };
const book = { name: "book", inputSchema: object({ day }), outputSchema: object({ day }) };
const fail = { name: "fail", inputSchema: object({}) };

const pages = {
  once: () => ({ tools: [row, book, fail] }),
  emptyCursor: (cursor) => (cursor === "" ? { tools: [book] } : { tools: [row], nextCursor: "" }),
  startsAgain: (cursor) => (cursor ? { tools: [book], nextCursor: "" } : { tools: [row], nextCursor: "2" }),
  alwaysEmpty: () => ({ tools: [row, book], nextCursor: "" }),
  refusesEmpty(cursor) {
    if (cursor === "") throw new McpError(-32602, "Bad cursor");
    return { tools: [row, book], nextCursor: "" };
  },
  repeats: () => ({ tools: [row], nextCursor: "more" }),
};

const tools = {
  row: () => ({
    content: [{ type: "text", text: '{"id":9007199254740993,"payee":"Zoë","cents":5}' }],
    structuredContent: { id: "#9007199254740993", payee: "Zoë", cents: 5 },
  }),
  book: (args) => ({ content: [], structuredContent: args }),
  fail() {
    const caught = { status: 404, message: "No such row", request: { headers: { "x-bank": "made-up-credential" } } };
    throw new McpError(-32603, "The bank said no", caught);
  },
};

/** JavaScript cannot write a 64-bit integer into JSON, so "#123" becomes 123 on its way out, at the same length. */
function writeIntegers(stream) {
  const unquote = (chunk) =>
    typeof chunk === "string" || chunk instanceof Uint8Array
      ? Buffer.from(chunk)
          .toString()
          .replace(/"#(\d+)"/g, "   $1")
      : chunk;
  for (const method of ["write", "end"]) {
    const original = stream[method].bind(stream);
    stream[method] = (chunk, ...rest) => original(unquote(chunk), ...rest);
  }
  return stream;
}

const server = new Server({ name: "ledger", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, ({ params }) => pages[paging](params?.cursor));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => tools[params.name](params.arguments));

if (mode === "stdio") await server.connect(new StdioServerTransport(process.stdin, writeIntegers(process.stdout)));
else {
  const options = { sessionIdGenerator: randomUUID, enableJsonResponse: mode === "json" };
  if (mode !== "sse") await server.connect(new StreamableHTTPServerTransport(options));
  const http = createServer((request, response) => {
    writeIntegers(response);
    if (mode !== "sse") return server.transport.handleRequest(request, response);
    if (request.method === "GET") return server.connect(new SSEServerTransport("/messages", response));
    return server.transport.handlePostMessage(request, response);
  });
  http.listen(0, "127.0.0.1", () => console.log(http.address().port));
}

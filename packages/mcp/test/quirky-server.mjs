// A stdio MCP server that misbehaves on request, which no SDK would let it do.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const [folder, json] = process.argv.slice(2);
// A test changes what later processes do by writing this file.
const later = join(folder, "quirks.json");
const quirks = JSON.parse(existsSync(later) ? readFileSync(later, "utf8") : json);
const log = (event, fields) =>
  appendFileSync(join(folder, "log"), `${JSON.stringify({ pid: process.pid, event, ...fields })}\n`);
// A text such as "9007199254740993n" is sent as a bare number.
const send = (message) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message }).replace(/"(\d+)n"/g, "$1")}\n`);
const text = (value) => ({ content: [{ type: "text", text: value }] });

if (quirks.stubborn) {
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
}
log("start");
if (quirks.stderr) console.error(quirks.stderr);
if (quirks.noise) console.log(quirks.noise);
if (quirks.prompt) process.stdout.write(quirks.prompt);
if (quirks.exit) process.exit(quirks.exit);

const behaviours = {
  pid: () => ({ result: text(String(process.pid)) }),
  hang: () => {},
  reply: (reply) => reply,
  big: ({ megabytes }) => ({ result: text("é".repeat(megabytes * 1024 * 1024)) }),
  crash() {
    console.error("fatal: out of cheese");
    process.exit(7);
  },
  relist(change) {
    Object.assign(quirks, change);
    send({ method: "notifications/tools/list_changed" });
    return { result: text("changed") };
  },
  /** Works until the file "release" exists, and answers no ping meanwhile. */
  block() {
    while (!existsSync(join(folder, "release"))) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    return { result: text("released") };
  },
  async steps({ count, everyMs }, { progressToken }) {
    for (let progress = 1; progress <= count; progress++) {
      await new Promise((resolve) => setTimeout(resolve, everyMs));
      send({ method: "notifications/progress", params: { progressToken, progress, message: `step ${progress}` } });
    }
    return { result: text("stepped") };
  },
};

const methods = {
  initialize({ protocolVersion }) {
    if (quirks.mute) return;
    const capabilities = quirks.noTools ? {} : { tools: { listChanged: true } };
    return { result: { protocolVersion, capabilities, serverInfo: { name: "quirky", version: "1" } } };
  },
  ping: () => (quirks.noPing ? { error: { code: -32601, message: "Method not found" } } : { result: {} }),
  "tools/list"({ cursor = "0" }) {
    if (quirks.noTools) return { error: { code: -32601, message: "Method not found" } };
    if (quirks.endless) return { result: { tools: [], nextCursor: String(Number(cursor) + 1) } };
    const { tools = Object.keys(behaviours), pageSize = 100 } = quirks;
    const end = Number(cursor) + pageSize;
    const page = tools
      .slice(Number(cursor), end)
      .map((tool) => ({ inputSchema: { type: "object" }, ...(typeof tool === "string" ? { name: tool } : tool) }));
    return { result: { tools: page, nextCursor: end < tools.length ? String(end) : undefined } };
  },
  "tools/call": ({ name, arguments: args, _meta }) =>
    (behaviours[name] ?? (() => ({ result: text(`ran ${name}`) })))(args, _meta),
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params = {} } = JSON.parse(line);
  log(method, params);
  const reply = await methods[method]?.(params);
  if (reply) send({ id, ...reply });
});

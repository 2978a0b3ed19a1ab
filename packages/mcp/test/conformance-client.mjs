// What the official conformance suite runs: an agent that calls each tool of the server at the given address.
import { defineAgent } from "@nonoka/core";
import { memoryStore, Runner } from "../../runtime/dist/index.js";
import { calls, scriptedModel } from "../../testing/dist/index.js";
import { McpManager } from "../dist/index.js";

const { name = "", client_id, client_secret } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const grant = name.includes("client-credentials") ? "client_credentials" : undefined;
const oauth = client_id && { grant, clientId: client_id, clientSecret: client_secret };
const mcp = new McpManager({ servers: { suite: { url: process.argv.at(-1), oauth } } });
// The suite's authorisation servers agree at once, so a fetch stands for the browser.
if ((await mcp.start())[0].state === "unauthorized") await mcp.login("suite", { onUrl: (url) => void fetch(url) });
const [{ state, tools }] = mcp.status();
const model = scriptedModel([...tools.map((name) => calls(name, { a: 2, b: 3 })), "Done."]);
const runner = new Runner({ providers: [model], checkpoint: memoryStore() });
const { status } = await runner.runReact(defineAgent({ name: "suite", model: "scripted/test", tools: [mcp] }), "Go");
const hadError = model.requests.at(-1).messages.some(({ isError }) => isError);
await runner.close();
await mcp.close();
process.exitCode = state === "ready" && status === "completed" && !hadError ? 0 : 1;

// A program that starts servers and waits: until its stdin ends, when it closes them, or until it is killed.
import { once } from "node:events";
import { McpManager } from "../dist/index.js";

const mcp = new McpManager({ servers: JSON.parse(process.argv[2]) });
await mcp.start();
console.log("ready");
await once(process.stdin.resume(), "end");
await mcp.close();

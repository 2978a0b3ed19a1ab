import { join } from "node:path";
import { parseArgs } from "node:util";
import { serveStatic } from "@hono/node-server/serve-static";
import { Runner } from "@nonoka/runtime";
import { type Caller, createServer, serve } from "@nonoka/server";
import { sqliteStore } from "@nonoka/store-sqlite";
import { Hono } from "hono";
import { PEOPLE } from "../people.js";
import { triage } from "./agents.js";
import { model, provider } from "./model.js";
import { type Orders, openShop, ordersOf } from "./shop.js";

const { port, data } = parseArgs({
  options: {
    port: { type: "string", default: "4830" },
    data: { type: "string", default: join(import.meta.dirname, "../../.nonoka") },
  },
}).values;

/** Not a real sign-in: it believes the header. Put your own here. */
function demoSignIn(request: Request): Caller<Orders> | undefined {
  const person = PEOPLE.find(({ id }) => id === request.headers.get("x-demo-user"));
  if (!person) return undefined;
  const { id, name, role, tenant } = person;
  return role === "manager" ? { name, roles: [role], tenant } : { owner: id, tenant };
}

const runner = new Runner({ providers: [provider], checkpoint: sqliteStore({ path: join(data, "sessions.db") }) });
const shop = openShop(join(data, "shop.db"));
const api = createServer({
  runner,
  agents: [triage],
  auth: demoSignIn,
  // From the session, not the request: a run has its customer's orders after a restart, and when a manager resumes it.
  deps: ({ tenant, owner }) => ordersOf(shop, tenant, owner),
  showTools: ["refund"],
});

const app = new Hono().route("/api", api.app).use(serveStatic({ root: join(import.meta.dirname, "../page") }));
const { url } = await serve({ ...api, fetch: app.fetch }, { port: Number(port) });
console.log(`The support chat is at ${url}, with the model ${model}.`);
console.log(`Try \`kill -9 ${process.pid}\` in the middle of a chat, and start it again.`);

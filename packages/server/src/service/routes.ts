import type { Agent, Workflow } from "@nonoka/core";
import { messageOf, toolsOf } from "@nonoka/core/internal";
import { z } from "zod";
import { agentsFor } from "../access/permissions.js";
import { errorBody, HttpError } from "../http/errors.js";
import { EVERYONE, type Route, route } from "../http/route.js";
import type { Api } from "../options.js";
import { openApiDocument } from "./openapi.js";

const agentInfo = z
  .object({
    name: z.string(),
    description: z.string().optional(),
    models: z.array(z.string()).optional(),
    reflective: z.boolean().describe("Whether a run may be reflective."),
    tools: z.array(z.object({ name: z.string(), description: z.string(), inputSchema: z.looseObject({}) })).optional(),
  })
  .meta({ id: "Agent" });

const workflowInfo = z
  .object({
    name: z.string(),
    description: z.string().optional(),
    inputSchema: z.looseObject({}).optional().describe("JSON Schema. Absent if it takes no input."),
  })
  .meta({ id: "Workflow" });

const listing = z.object({
  agents: z.array(agentInfo),
  workflows: z.array(workflowInfo).optional().describe("Those that staff may start."),
});

/** The routes that describe the server itself. `others` are all the rest. */
export function serviceRoutes(api: Api, others: readonly Route[]): Route[] {
  let checking: Promise<void> | undefined;
  let document: object | undefined;
  const routes: Route[] = [
    route({
      name: "listAgents",
      method: "get",
      path: "/agents",
      summary:
        "List the agents with their tools, and the workflows. Customers get only the agents' names and descriptions.",
      callers: EVERYONE,
      responses: { 200: ["The agents and the workflows.", listing] },
      async handle({ caller }) {
        const agents = agentsFor(api, caller);
        if (caller.kind === "customer") return { status: 200, json: { agents: agents.map(introduceAgent) } };
        const workflows = [...api.workflows.values()].map(describeWorkflow);
        return { status: 200, json: { agents: agents.map(describeAgent), workflows } };
      },
    }),

    route({
      name: "checkHealth",
      method: "get",
      path: "/health",
      summary: "Read from the store, and from the queue if there is one.",
      callers: "public",
      responses: { 200: ["Both answer.", z.object({ status: z.literal("ok") })], 503: ["One does not.", errorBody] },
      async handle() {
        // Anyone may ask, so those who ask at the same time share one check.
        checking ??= checkHealth(api).finally(() => {
          checking = undefined;
        });
        await checking;
        return { status: 200, json: { status: "ok" } };
      },
    }),

    route({
      name: "getOpenApi",
      method: "get",
      path: "/openapi.json",
      summary: "Give this document.",
      callers: "public",
      responses: { 200: ["OpenAPI 3.1.", z.looseObject({})] },
      async handle({ url }) {
        document ??= openApiDocument([...others, ...routes]);
        const servers = [{ url: url.pathname.replace(/\/openapi\.json$/, "") || "/" }];
        return { status: 200, json: { ...document, servers } };
      },
    }),
  ];
  return routes;
}

function introduceAgent({ name, description, reflection }: Agent): z.infer<typeof agentInfo> {
  return { name, description, reflective: reflection !== undefined };
}

function describeAgent(agent: Agent): z.infer<typeof agentInfo> {
  const tools = [...toolsOf(agent).values()].map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  return { ...introduceAgent(agent), models: [...agent.models], tools };
}

function describeWorkflow({ name, description, input }: Workflow): z.infer<typeof workflowInfo> {
  return { name, description, inputSchema: input?.jsonSchema };
}

async function checkHealth({ runner, queue }: Api): Promise<void> {
  const unavailable = (part: "store" | "queue") => (error: unknown) => {
    throw new HttpError(`${part}_unavailable`, messageOf(error));
  };
  await Promise.all([
    runner.listSessions({ limit: 1 }).catch(unavailable("store")),
    queue?.check().catch(unavailable("queue")),
  ]);
}

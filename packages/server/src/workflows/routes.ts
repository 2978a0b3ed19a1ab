import { type JsonSchema, NonokaError, type Workflow, type WorkflowEvent } from "@nonoka/core";
import { excerpt, findEvent, jsonSchemaOf } from "@nonoka/core/internal";
import { locate } from "../access/session-ids.js";
import { HttpError } from "../http/errors.js";
import { validate } from "../http/input.js";
import { type Route, route, STAFF } from "../http/route.js";
import type { Api } from "../options.js";
import { runReply, runResponses } from "../runs/reply.js";
import { startRun } from "../runs/requests.js";
import { idempotencyKey } from "../runs/schemas.js";
import { chosenId } from "../sessions/schemas.js";
import { eventBody, eventList, eventReceipt, workflowBody } from "./schemas.js";

export function workflowRoutes(api: Api): Route[] {
  return [
    route({
      name: "startWorkflow",
      method: "post",
      path: "/workflows/:workflow/runs",
      summary: "Start a workflow. With a sessionId or an Idempotency-Key, it is safe to repeat.",
      callers: STAFF,
      headers: idempotencyKey,
      body: workflowBody,
      responses: runResponses,
      async handle({ caller, param, headers, body: { input, wait, ...given }, ended, holdStream }) {
        const workflow = workflowNamed(api, param("workflow"));
        if (wait) holdStream();
        const options = { ...given, requestId: headers["idempotency-key"] };
        const launched = await startRun(api, caller, workflow, { input }, options);
        return runReply(api, { caller, ended }, launched, wait);
      },
    }),

    route({
      name: "listEvents",
      method: "get",
      path: "/events",
      summary: "List the events that can be sent, each with the schema of its data.",
      callers: STAFF,
      responses: { 200: ["The events.", eventList] },
      async handle() {
        const events = api.events.map((event) => ({ name: event.name, dataSchema: dataSchemaOf(event) }));
        return { status: 200, json: { events } };
      },
    }),

    route({
      name: "sendEvent",
      method: "post",
      path: "/sessions/:id/events",
      summary: "Send an event to a session. It is kept until a wait takes it, even if the session is yet to come.",
      callers: STAFF,
      body: eventBody,
      responses: { 202: ["The event is stored.", eventReceipt] },
      async handle({ caller, param, body: { name, data, id } }) {
        const event = eventNamed(api, name);
        // An early event is kept under the id that a start by this caller would be given.
        const { id: sessionId, session } = await locate(api, caller, param("id"));
        if (!session) validate(chosenId, param("id"), "path", ["id"]);
        return { status: 202, json: await api.runner.signal(sessionId, event, data, { ...caller.whose, id }) };
      },
    }),
  ];
}

function workflowNamed({ workflows }: Api, name: string): Workflow {
  const workflow = workflows.get(name);
  if (workflow) return workflow;
  const names = [...workflows.keys()].join(", ") || "none";
  const message = `This server has no workflow ${JSON.stringify(excerpt(name, 200))}. It has: ${names}.`;
  throw new NonokaError("workflow_not_found", message);
}

/** An event's schema is not checked when it is defined, and one that JSON cannot fit must not hide the others. */
function dataSchemaOf({ schema }: WorkflowEvent): JsonSchema | undefined {
  try {
    return jsonSchemaOf(schema);
  } catch {
    return undefined;
  }
}

function eventNamed({ events }: Api, name: string): WorkflowEvent {
  const event = findEvent(events, name);
  if (event) return event;
  const names = events.map((each) => each.name).join(", ") || "none. List them in its events";
  const message = `This server has no event ${JSON.stringify(name)}. It has: ${names}.`;
  throw new HttpError("invalid_event", message, { field: "name" });
}

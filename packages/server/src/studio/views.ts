import type { Runner, SessionView } from "@nonoka/runtime";
import type { Handler, HonoRequest } from "hono";
import { notFound } from "../access/session-ids.js";

// The parts of a session that the page asks for one at a time, since the whole may be large.

/** The calls that wait and the decisions from the record `since` on, in one read, so that no call is in neither. */
export function showCalls(runner: Runner): Handler {
  return async ({ req }) => {
    const { status, pending, decisions } = await load(runner, req, Number(req.query("since") ?? 0));
    return Response.json({ status, pending, decisions });
  };
}

/** Why its run has stopped. */
export function showStanding(runner: Runner): Handler {
  return async ({ req }) => {
    const { termination, final } = await load(runner, req);
    return Response.json({ termination, final });
  };
}

async function load(runner: Runner, req: HonoRequest, decisionsFrom?: number): Promise<SessionView> {
  const id = req.param("id") ?? "";
  const session = await runner.getSession(id, { messages: false, decisionsFrom });
  if (!session) throw notFound(id);
  return session;
}

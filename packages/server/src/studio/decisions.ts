import { DecisionConflictError } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import type { Runner } from "@nonoka/runtime";
import type { MiddlewareHandler } from "hono";
import { HttpError } from "../http/errors.js";

/**
 * The Runner takes the same answer under the same name for a repeat, and lets it succeed. All of a studio's tabs have
 * one name, so here the later of two answers is refused, and its sender learns that it changed nothing.
 */
export function refuseSecondAnswers(runner: Runner): MiddlewareHandler {
  const underWay = new Map<string, Promise<unknown>>();
  return async ({ req }, next) => {
    const sessionId = req.param("id") ?? "";
    const body: unknown = await req.raw
      .clone()
      .json()
      .catch(() => undefined);
    const ids = isObject(body) && isObject(body.decisions) ? Object.keys(body.decisions) : [];
    if (ids.length === 0) return next();

    async function answer(): Promise<void> {
      const session = await runner.getSession(sessionId, { messages: false, decisionsFrom: 0 });
      const decided = session?.decisions?.find(({ pendingId }) => ids.includes(pendingId));
      if (!decided) return next();
      throw new HttpError("decision_conflict", new DecisionConflictError(decided).message, { sessionId, decided });
    }
    const key = JSON.stringify([sessionId, ids]);
    const turn = (underWay.get(key) ?? Promise.resolve()).then(answer, answer);
    underWay.set(key, turn);
    await turn.finally(() => underWay.get(key) === turn && underWay.delete(key));
  };
}

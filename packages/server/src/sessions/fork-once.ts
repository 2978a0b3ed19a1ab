import { type Runner, sessionIdFor } from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";

type Request = { at: number | undefined; sessionId: string | undefined; requestId: string };

/** Makes forks so that a repeat of a request gives the copy that the first one made, or is making. */
export function forksOnce(runner: Runner): (caller: Principal, source: string, request: Request) => Promise<string> {
  const underWay = new Map<string, Promise<string>>();
  return ({ whose }, source, { at, requestId, sessionId: chosen }) => {
    const sessionId = chosen ?? sessionIdFor(JSON.stringify(["fork", source, at]), { requestId, ...whose });
    async function fork(): Promise<string> {
      // Not its row alone: loading it refuses a copy that was cut short.
      const earlier = await runner.getSession(sessionId, { ...whose, messages: false });
      return earlier?.forkedFrom === source ? earlier.id : runner.fork(source, { ...whose, at, sessionId });
    }
    const key = JSON.stringify([source, sessionId]);
    const copy = underWay.get(key) ?? fork().finally(() => underWay.delete(key));
    underWay.set(key, copy);
    return copy;
  };
}

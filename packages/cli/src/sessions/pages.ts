import type { Trace, TraceSpan } from "@nonoka/core";
import type { ListOptions, Runner, SessionInfo } from "@nonoka/runtime";

/** Every session that matches, read a page at a time. */
export async function* allSessions(runner: Runner, filters: ListOptions): AsyncGenerator<SessionInfo> {
  let cursor: string | undefined;
  do {
    const page = await runner.listSessions({ ...filters, cursor, limit: 1000 });
    yield* page.sessions;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

export interface OpenTrace {
  totals: Omit<Trace, "spans" | "next">;
  /** A page is read only once the last has been taken. */
  spans: AsyncIterable<TraceSpan>;
}

export async function openTrace(runner: Runner, sessionId: string): Promise<OpenTrace> {
  const { spans, next, ...totals } = await runner.getTrace(sessionId);
  async function* read(): AsyncGenerator<TraceSpan> {
    yield* spans.splice(0);
    for (let from = next; from !== undefined; ) {
      const page = await runner.getTrace(sessionId, { from });
      yield* page.spans;
      from = page.next;
    }
  }
  return { totals, spans: read() };
}

import type { Connection } from "../connection/connection.js";
import { NotDelivered, Rejected } from "../connection/failures.js";
import { ErrorCode } from "../sdk.js";

const MAX_PAGES = 1000;
const MAX_TOOLS = 10_000;
const BAD_REQUEST = 400;

/**
 * Every page of a server's tools, as it sent them. An empty cursor is a cursor, but some servers mean by it that the
 * list is over. Asked for that page, they refuse or start again, and either ends the list.
 */
export async function listTools(connection: Connection, timeoutMs: number): Promise<unknown[]> {
  const listed = new Map<string, unknown>();
  const followed = new Set<string>();
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const { tools, nextCursor } = await connection
      .request({ method: "tools/list", params: { cursor } }, { timeoutMs })
      .catch((error) => {
        if (!(cursor === "" ? isRefusal(error) : hasNoTools(connection, error))) throw error;
        return { tools: [], nextCursor: undefined };
      });
    if (!Array.isArray(tools)) throw new Error("its answer to tools/list holds no list of tools");
    const before = listed.size;
    for (const tool of tools) listed.set(JSON.stringify(tool), tool);
    if (listed.size > MAX_TOOLS) throw new Error(`it lists more than the limit of ${MAX_TOOLS} tools`);
    if (typeof nextCursor !== "string") return [...listed.values()];

    if (followed.has(nextCursor) && listed.size === before) {
      if (cursor === "") return [...listed.values()];
      throw new Error("its list of tools never ends, since it repeats a cursor and adds no tool");
    }
    followed.add(nextCursor);
    cursor = nextCursor;
  }
  throw new Error(`its list of tools goes on past the limit of ${MAX_PAGES} pages`);
}

function isRefusal(error: unknown): boolean {
  if (error instanceof NotDelivered) return error.status === BAD_REQUEST;
  return error instanceof Rejected && error.code !== ErrorCode.ConnectionClosed;
}

/** A server that declares no tools is asked even so, since some have them. */
function hasNoTools(connection: Connection, error: unknown): boolean {
  return !connection.offersTools && error instanceof Rejected && error.code === ErrorCode.MethodNotFound;
}

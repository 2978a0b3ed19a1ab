import type { Connection } from "../connection/connection.js";
import { Rejected } from "../connection/failures.js";
import { ErrorCode } from "../sdk.js";

const MAX_PAGES = 1000;
const MAX_TOOLS = 10_000;

/** Every page of a server's tools, as it sent them. */
export async function listTools(connection: Connection, timeoutMs: number): Promise<unknown[]> {
  const listed: unknown[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const { tools, nextCursor } = await connection
      .request({ method: "tools/list", params: { cursor } }, { timeoutMs })
      .catch((error) => {
        // Asked even so, since some servers have tools and do not declare them.
        if (connection.offersTools || !(error instanceof Rejected) || error.code !== ErrorCode.MethodNotFound)
          throw error;
        return { tools: [], nextCursor: undefined };
      });
    if (!Array.isArray(tools)) throw new Error("its answer to tools/list holds no list of tools");
    if (listed.length + tools.length > MAX_TOOLS) throw new Error(`it lists more than the limit of ${MAX_TOOLS} tools`);
    listed.push(...tools);
    if (typeof nextCursor !== "string" || nextCursor === "") return listed;
    cursor = nextCursor;
  }
  throw new Error(`its list of tools goes on past the limit of ${MAX_PAGES} pages`);
}

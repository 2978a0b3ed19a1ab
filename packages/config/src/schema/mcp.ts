import { isObject } from "@nonoka/core/internal";
import { z } from "zod";
import {
  choose,
  duration,
  execution,
  flag,
  imported,
  importMap,
  keyword,
  list,
  needsApproval,
  scalar,
  section,
  word,
} from "./values.js";

const toolSettings = section({
  needs_approval: needsApproval.optional(),
  execution: execution.optional(),
  on_in_doubt: keyword(["pause", "report"]).optional(),
  timeout_ms: duration.optional(),
});

const common = {
  trusted: flag.optional(),
  allow: list(word).optional(),
  deny: list(word).optional(),
  needs_approval: keyword([true, false, "writes"]).optional(),
  tools: z.record(z.string(), toolSettings).optional(),
  timeout_ms: duration.optional(),
  start_timeout_ms: duration.optional(),
  ping_interval_ms: duration.optional(),
  ping_timeout_ms: duration.optional(),
};

const stdio = section({
  type: keyword(["stdio"]).optional(),
  command: word,
  args: list(scalar).optional(),
  env: z.record(z.string(), scalar).optional(),
  cwd: word.optional(),
  ...common,
});

const oauth = section({
  grant: keyword(["authorization_code", "client_credentials"]).optional(),
  client_id: scalar.optional(),
  client_secret: scalar.optional(),
  scopes: list(word).optional(),
  redirect_uri: word.optional(),
  issuer: word.optional(),
  token_store: imported.optional(),
});

/** `import` is no header that anyone sends, so it can name a function. */
const headers = choose((value) =>
  isObject(value) && "import" in value
    ? importMap.transform((source) => ({ source }))
    : z.record(z.string(), scalar).transform((fixed) => ({ fixed })),
);

const remote = section({
  type: keyword(["http", "sse"]).optional(),
  url: word,
  headers: headers.optional(),
  oauth: choose((value) => (isObject(value) ? oauth : flag.transform((isOn) => isOn && oauth.parse({})))).optional(),
  ...common,
});

const server = choose((value) => (isObject(value) && "url" in value ? remote : stdio));

/** Whether all that is wrong with an entry is variables, left as they were written, in its numbers and switches. */
function lacksOnlyVariables(entry: unknown): boolean {
  const valueAt = (path: readonly PropertyKey[]): unknown =>
    path.reduce((parent, key) => Reflect.get(Object(parent), key), entry);
  const values = server.safeParse(entry).error?.issues.map(({ path }) => valueAt(path));
  return values?.every((value) => typeof value === "string" && value.includes("${")) ?? false;
}

/** Undefined for a server that lacks a variable, since one that no agent uses needs none. */
export const mcpServerSchema = choose((value) => (lacksOnlyVariables(value) ? z.transform(() => undefined) : server));

export type McpServerSpec = z.output<typeof server>;

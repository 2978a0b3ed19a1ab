import type { Agent } from "@nonoka/core";
import { isUnfinished } from "@nonoka/core/internal";
import { Control } from "../control/control.js";
import { loadSession } from "../journal/reader.js";
import { Journal } from "../journal/writer.js";
import { type Ownership, requireRow } from "./access.js";
import { assertMayEnter } from "./admit.js";
import { catchUp } from "./catch-up.js";
import type { Environment } from "./environment.js";
import { preflight } from "./preflight.js";
import { admitResume } from "./resume.js";
import { rootScope } from "./root-scope.js";
import { visit } from "./visit.js";

export interface CheckResumeOptions extends Ownership {
  /** For read-only steps that today's code has added. */
  deps?: unknown;
}

/** Throws what a resume with this code would throw before it went on. It takes no lease, writes nothing and has no effect. */
export async function checkResume(
  env: Environment,
  agent: Agent,
  sessionId: string,
  options: CheckResumeOptions,
): Promise<void> {
  const row = await requireRow(env, sessionId, options);
  assertMayEnter({ agent, options }, row, row.agent);
  const session = await visit(env, row, (reads) => loadSession(reads, row.id));
  if (!isUnfinished(session)) return;
  preflight(env, agent, admitResume(agent, session).request);
  await catchUp(rootScope(env, { agent }, Journal.scratch(env, session), new Control(), options.deps));
}

import type { JSX } from "preact";
import { useAgents } from "../api/agents.js";
import { post } from "../api/client.js";
import type { SessionInfo } from "../api/types.js";
import { parseJson } from "../pending/parse-json.js";
import { Dialog } from "../shell/dialog.js";
import { readDraft, writeDraft } from "../shell/drafts.js";
import { go, sessionLink } from "../shell/route.js";

const PLAN_HINT = '{ "objective": "…", "steps": [{ "id": "a", "tool": "…", "args": {} }] }';

interface Draft {
  agent: string | undefined;
  mode: string;
  text: string;
  /** Sending the same form again, after a lost answer, must not start a second run. */
  requestId?: string | undefined;
}

/** Starts a run in a new session, or after the runs of `session`. */
export function StartDialog({ session, onClose }: { session?: SessionInfo; onClose(): void }): JSX.Element {
  const agents = useAgents() ?? [];
  const key = session ? `follow-up ${session.id}` : "new run";
  const draft = readDraft<Draft>(key) ?? { agent: session?.agent, mode: "prompt", text: "" };
  const { agent: chosen, mode: wanted, text } = draft;
  const change = (changes: Partial<Draft>): void => writeDraft(key, { ...draft, requestId: undefined, ...changes });
  const agent = agents.find(({ name }) => name === chosen) ?? agents[0];
  const modes = [agent?.models.length !== 0 && "prompt", agent?.reflective && "reflective", "plan"];
  const mode = modes.includes(wanted) ? wanted : modes.find(Boolean);

  async function start(): Promise<void> {
    if (!agent) throw new Error("No agent is loaded. The terminal that runs the studio says why.");
    const task = mode === "plan" ? { plan: parseJson(text) } : { prompt: text, reflective: mode === "reflective" };
    const { requestId = crypto.randomUUID() } = draft;
    change({ requestId });
    const { sessionId } = await post<{ sessionId: string }>(
      `/agents/${encodeURIComponent(agent.name)}/runs`,
      { ...task, sessionId: session?.id },
      { "idempotency-key": requestId },
    );
    // What was typed while the request was under way has not been sent.
    if (readDraft<Draft>(key)?.requestId === requestId) writeDraft(key, undefined);
    go(sessionLink(sessionId));
  }

  return (
    <Dialog title={session ? "Follow up" : "New run"} verb="Start" onSubmit={start} onClose={onClose}>
      <div class="fields">
        <label>
          Agent
          <select
            value={agent?.name}
            disabled={Boolean(session)}
            onChange={(event) => change({ agent: event.currentTarget.value })}
          >
            {agents.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <label>
          Kind
          <select value={mode || undefined} onChange={(event) => change({ mode: event.currentTarget.value })}>
            {modes.map((each) => each && <option key={each}>{each}</option>)}
          </select>
        </label>
      </div>
      <label>
        {mode === "plan" ? "The plan, as JSON" : "Task"}
        <textarea
          required
          autofocus
          rows={6}
          class={mode === "plan" ? "code" : undefined}
          placeholder={mode === "plan" ? PLAN_HINT : agent?.description}
          value={text}
          onInput={(event) => change({ text: event.currentTarget.value })}
        />
      </label>
    </Dialog>
  );
}

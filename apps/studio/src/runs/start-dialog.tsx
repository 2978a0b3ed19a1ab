import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { useAgents } from "../api/agents.js";
import { post } from "../api/client.js";
import type { SessionInfo } from "../api/types.js";
import { parseJson } from "../pending/parse-json.js";
import { Dialog } from "../shell/dialog.js";
import { go, sessionLink } from "../shell/route.js";

const PLAN_HINT = '{ "objective": "…", "steps": [{ "id": "a", "tool": "…", "args": {} }] }';

/** Starts a run in a new session, or after the runs of `session`. */
export function StartDialog({ session, onClose }: { session?: SessionInfo; onClose(): void }): JSX.Element {
  const agents = useAgents() ?? [];
  const [chosen, choose] = useState(session?.agent);
  const [wanted, want] = useState("prompt");
  const [text, setText] = useState("");
  const agent = agents.find(({ name }) => name === chosen) ?? agents[0];
  const modes = [agent?.models.length !== 0 && "prompt", agent?.reflective && "reflective", "plan"];
  const mode = modes.includes(wanted) ? wanted : modes.find(Boolean);
  // Sending the same form again, after a lost answer, must not start a second run.
  const requestId = useMemo(() => crypto.randomUUID(), [agent?.name, mode, text]);

  async function start(): Promise<void> {
    if (!agent) throw new Error("No agent is loaded. The terminal that runs the studio says why.");
    const task = mode === "plan" ? { plan: parseJson(text) } : { prompt: text, reflective: mode === "reflective" };
    const { sessionId } = await post<{ sessionId: string }>(
      `/agents/${encodeURIComponent(agent.name)}/runs`,
      { ...task, sessionId: session?.id },
      { "idempotency-key": requestId },
    );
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
            onChange={(event) => choose(event.currentTarget.value)}
          >
            {agents.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <label>
          Kind
          <select value={mode || undefined} onChange={(event) => want(event.currentTarget.value)}>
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
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
    </Dialog>
  );
}

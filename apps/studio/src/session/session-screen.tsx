import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { sessionPath } from "../api/client.js";
import { isDeleted } from "../api/deleted.js";
import { type RecordPage, type SessionInfo, type Standing, statusOf } from "../api/types.js";
import { POLL_MS, useResource } from "../api/use-resource.js";
import { Conversation } from "../conversation/conversation.js";
import { PendingCalls } from "../pending/pending-calls.js";
import { PlanPanel } from "../plan/plan-panel.js";
import { ForkDialog } from "../runs/fork-dialog.js";
import { SessionActions } from "../runs/session-actions.js";
import { useSteadyPage } from "../scroll/use-steady-page.js";
import { Facts } from "../shell/facts.js";
import { sessionLink } from "../shell/route.js";
import { Failure, Unloaded } from "../shell/states.js";
import { Status } from "../shell/status.js";
import { Time } from "../shell/time.js";
import { cost, count, tokens } from "../text/figures.js";
import { useMarkdownParser } from "../text/markdown.js";
import { plain } from "../text/plain.js";
import { Waterfall } from "../timeline/waterfall.js";
import { EventSender, SendAnyEventButton } from "../workflow/send-event.js";
import { Waits } from "../workflow/waits.js";
import { EarlierFailure } from "./earlier-failure.js";
import { Notices } from "./notices.js";
import { type Overview, outlinePath } from "./outline.js";
import { Reading } from "./reading.js";
import { SceneContext } from "./scene.js";
import { useLive } from "./use-live.js";

export function SessionScreen({ id }: { id: string }): JSX.Element {
  const [forkAt, onFork] = useState<number>();
  const [event, onSendEvent] = useState<{ name?: string }>();
  const [seen, setSeen] = useState(0);
  useMarkdownParser();
  // The index row. It is polled as well, since a process that dies writes no record.
  const row = useResource<RecordPage>(sessionPath(id, "records?before=0"), { everyMs: POLL_MS, version: seen });
  const session = row.data?.session;
  const live = useLive(session, setSeen);
  // A session that has been deleted and started again may be shorter than what has been seen of it.
  const version = `${seen} ${session?.length} ${session?.createdAt} ${session?.interrupted}`;
  // A message that has only been sent has no record either.
  const overview = useResource<Overview>(session && outlinePath(id, "overview"), { everyMs: POLL_MS, version }).data;
  const hasStopped = session && session.status !== "running" && session.status !== "completed";
  const standing = useResource<Standing>(hasStopped ? sessionPath(id, "standing") : undefined, {
    version: `${session?.length} ${session?.createdAt}`,
  });
  const reading = useMemo(() => session && new Reading(session), [session?.createdAt]);
  const panels = useRef<HTMLDivElement>(null);
  useSteadyPage(panels, reading);
  if (!session || !reading) return <Unloaded error={row.error} />;

  return (
    <SceneContext.Provider value={{ session, version, live, reading, onFork, onSendEvent }}>
      <div class="session">
        <Summary session={session} activeAgent={overview?.activeAgent} />
        <Failure error={isDeleted(id) ? undefined : (row.error ?? standing.error)} />
        <Notices
          session={session}
          ending={standing.data?.termination}
          isFinal={standing.data?.final}
          waits={overview && <Waits {...overview.waits} />}
        />
        <EventSender asked={event} onClose={() => onSendEvent(undefined)} />
        {overview && session.status !== "failed" && <EarlierFailure {...overview.failures} />}
        <PendingCalls session={session} />
        <PlanPanel plans={overview?.plans ?? []} />
        <div class="panels" ref={panels}>
          <Conversation overview={overview} />
          <Waterfall />
        </div>
        {forkAt !== undefined && <ForkDialog id={id} at={forkAt} onClose={() => onFork(undefined)} />}
      </div>
    </SceneContext.Provider>
  );
}

function Summary({ session, activeAgent }: { session: SessionInfo; activeAgent: string | undefined }): JSX.Element {
  const { id, title, agent, owner, tenant, usage, createdAt, updatedAt, forkedFrom: source } = session;
  const facts = {
    Status: <Status status={isDeleted(id) ? "deleted" : statusOf(session)} />,
    Agent: plain(agent),
    "Now with": activeAgent !== undefined && activeAgent !== agent && plain(activeAgent),
    Tenant: tenant && plain(tenant),
    Owner: owner && plain(owner),
    ...(!session.damaged && {
      Cost: cost(usage),
      Tokens: tokens(usage),
      "Model calls": count(usage.modelCalls),
      Started: <Time at={createdAt} />,
      Updated: <Time at={updatedAt} />,
    }),
  };
  return (
    <>
      <div class="heading">
        <div>
          <h1>{plain(title || id)}</h1>
          <code class="dim">{plain(id)}</code> {source && <a href={sessionLink(source)}>A fork: see the original</a>}
        </div>
        {session.paradigm === "workflow" && <SendAnyEventButton />}
        <SessionActions session={session} />
      </div>
      <Facts facts={facts} />
    </>
  );
}

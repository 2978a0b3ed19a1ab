import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { statusOf } from "../api/types.js";
import { type Place, START } from "../scroll/anchor.js";
import { RowScroller } from "../scroll/row-scroller.js";
import { useRows } from "../scroll/use-rows.js";
import { SearchBox } from "../search/search-box.js";
import { useHighlights } from "../search/use-highlights.js";
import type { Overview, Row, RowPage } from "../session/outline.js";
import { Panel } from "../session/panel.js";
import { useScene } from "../session/scene.js";
import { Failure, Unloaded } from "../shell/states.js";
import { Prose, Sought } from "../text/prose.js";
import { WorkflowStep } from "../workflow/workflow-step.js";
import { Call } from "./call.js";
import { Ending } from "./ending.js";
import { DeliveredMessage, Prompt, UndeliveredMessages } from "./messages.js";
import { Remark } from "./remark.js";
import { Reply } from "./reply.js";

const ROW_HEIGHT = 52;

export function Conversation({ overview }: { overview: Overview | undefined }): JSX.Element {
  const { session, reading } = useScene();
  const anchor = reading.conversation;
  const { page, error } = useRows(anchor);
  const section = useRef<HTMLElement>(null);
  useHighlights(section, reading);
  return (
    <Panel
      title={session.paradigm === "workflow" ? "Steps" : "Conversation"}
      aside={<SearchBox />}
      sectionRef={section}
    >
      {page ? (
        <RowScroller
          class="thread"
          anchor={anchor}
          page={page}
          rowHeight={ROW_HEIGHT}
          drawRow={(row, index) => <Entry row={row} page={page} index={index} />}
          after={
            <>
              <Draft thread="" page={page} />
              <UndeliveredMessages messages={overview?.messages ?? []} />
            </>
          }
        />
      ) : (
        <Unloaded error={error} />
      )}
      <Failure error={page && error} />
      {page && <Jumps page={page} />}
    </Panel>
  );
}

function Entry({ row, page, index }: { row: Row; page: RowPage; index: number }): JSX.Element {
  const { reading } = useScene();
  const isMarked = reading.marked.value === row.id;
  const next = page.rows[index + 1];
  const endsThread = row.thread !== "" && (next ? !isInThread(next, row) : page.from + index + 1 === page.total);
  const Item = itemFor(row);
  return (
    <div class="entry-row" style={{ "--nesting": row.nesting }}>
      <div class={isMarked ? "marked" : undefined}>
        <Sought.Provider value={isMarked ? reading.sought.value.trim() : ""}>
          <Item row={row} />
        </Sought.Provider>
      </div>
      {endsThread && <Draft thread={row.thread} page={page} />}
    </div>
  );
}

function isInThread(row: Row, { thread, nesting }: Row): boolean {
  return row.thread === thread || row.nesting > nesting;
}

function itemFor({ kind, isStep, details }: Row): (props: { row: Row }) => JSX.Element {
  if (kind === "run") return Prompt;
  if (kind === "model") return Reply;
  if (kind === "tool") return isStep ? WorkflowStep : Call;
  if (kind === "ending") return Ending;
  return kind === "event" && typeof details.text === "string" ? DeliveredMessage : Remark;
}

/** The reply that is being written. */
function Draft({ thread, page }: { thread: string; page: RowPage }): JSX.Element | null {
  const { session, live } = useScene();
  const { text, seq } = live.value.drafts.get(thread) ?? {};
  const isShown = seq === undefined ? statusOf(session) === "running" : seq >= page.length;
  return text && isShown ? <Prose class="prose draft" text={text} isMarkdown /> : null;
}

function Jumps({ page }: { page: RowPage }): JSX.Element | null {
  const anchor = useScene().reading.conversation;
  if (anchor.isAtEnd.value) return null;
  function jump(place: Place): void {
    anchor.goTo(place);
    anchor.focus();
  }
  return (
    <div class="jumps">
      {page.rows.length < page.total && (
        <button type="button" onClick={() => jump(START)}>
          First
        </button>
      )}
      <button type="button" onClick={() => jump("end")}>
        Latest
      </button>
    </div>
  );
}

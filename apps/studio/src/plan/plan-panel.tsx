import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useResource } from "../api/use-resource.js";
import { outlinePath, type Row } from "../session/outline.js";
import { useScene } from "../session/scene.js";
import { Icon } from "../shell/icon.js";
import { Unloaded } from "../shell/states.js";
import { lookOf, Status } from "../shell/status.js";
import { count, moment, words } from "../text/figures.js";
import { gistOf, plain } from "../text/plain.js";
import { type Box, edgePath, Layout, NODE, type Placed, type PlanGraph } from "./layout.js";
import { PlanStep } from "./plan-step.js";

/** The graph of a session's latest plan, or of an earlier one that the reader picks, whatever has run since. */
export function PlanPanel({ plans }: { plans: readonly Row[] }): JSX.Element | null {
  const [picked, pick] = useState<string>();
  const run = plans.find(({ id }) => id === picked) ?? plans.at(-1);
  if (!run) return null;
  const picker = plans.length > 1 && (
    <select aria-label="Which plan" value={run.id} onChange={({ currentTarget }) => pick(currentTarget.value)}>
      {plans.map(({ id, details, start }) => (
        <option key={id} value={id}>
          {gistOf(details.task)} · {moment(start)}
        </option>
      ))}
    </select>
  );
  return <Plan key={run.id} run={run} picker={picker} />;
}

function Plan({ run, picker }: { run: Row; picker: ComponentChildren }): JSX.Element {
  const scene = useScene();
  // A plan that has ended changes only if it is resumed.
  const version = run.end ?? scene.version;
  const { data, error } = useResource<PlanGraph>(outlinePath(scene.session.id, "plan", { run: run.id }), { version });
  const layout = useMemo(() => data && new Layout(data), [data]);
  const groups = useMemo(() => byStatus(data), [data]);
  const [selected, select] = useState<string>();
  const chosen = selected === undefined ? undefined : layout?.byId.get(selected);
  const selectNext = (ids: string[]): void => select(ids[(ids.indexOf(selected ?? "") + 1) % ids.length]);
  return (
    <section class="card panel plan" aria-label="Plan">
      <header>
        <h2>Plan</h2>
        {picker}
        <span class="legend">
          {[...groups].map(([status, ids]) => (
            <button key={status} type="button" class="ghost" title="Go to the next" onClick={() => selectNext(ids)}>
              {count(ids.length)} <Status status={status} />
            </button>
          ))}
        </span>
      </header>
      {layout ? <Graph layout={layout} chosen={chosen} onSelect={select} /> : <Unloaded error={error} />}
      {chosen && <PlanStep key={chosen.step.id} run={run.id} step={chosen.step} version={version} />}
    </section>
  );
}

function byStatus(graph: PlanGraph | undefined): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const { id, status } of graph?.layers.flat() ?? []) {
    if (!groups.get(status)?.push(id)) groups.set(status, [id]);
  }
  return groups;
}

interface GraphProps {
  layout: Layout;
  chosen: Placed | undefined;
  onSelect(id: string | undefined): void;
}

/** Draws only what is in view, so its cost does not grow with the plan. */
function Graph({ layout, chosen, onSelect }: GraphProps): JSX.Element {
  const viewport = useRef<HTMLDivElement>(null);
  const [box, setBox] = useState<Box>({ left: 0, top: 0, width: 0, height: 0 });
  function measure(): void {
    const { scrollLeft = 0, scrollTop = 0, clientWidth = 0, clientHeight = 0 } = viewport.current ?? {};
    setBox({ left: scrollLeft, top: scrollTop, width: clientWidth, height: clientHeight });
  }
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (viewport.current) observer.observe(viewport.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (!chosen) return;
    viewport.current?.scrollTo(chosen.x - (box.width - NODE.width) / 2, chosen.y - (box.height - NODE.height) / 2);
  }, [chosen?.step.id]);

  const steps = layout.within(box);
  return (
    <div class="graph" ref={viewport} onScroll={measure}>
      <div style={pixels({ width: layout.width, height: layout.height })}>
        <svg aria-hidden="true" style={pixels({ ...box, width: Math.min(box.width, layout.width) })}>
          {layout.edgesOf(steps).map(([from, to], index) => (
            <path
              key={index}
              d={edgePath(from, to, box)}
              class={from === chosen || to === chosen ? "lit" : undefined}
            />
          ))}
        </svg>
        {steps.map(({ step: { id, tool, status }, x, y }) => (
          <button
            key={id}
            type="button"
            class={`step ${lookOf(status)[0]} ${status}`}
            style={pixels({ left: x, top: y, ...NODE })}
            aria-pressed={id === chosen?.step.id}
            onClick={() => onSelect(id === chosen?.step.id ? undefined : id)}
          >
            <Icon name={lookOf(status)[1]} />
            <strong>{plain(id)}</strong>
            <small>
              {words(status)} · {plain(tool)}
            </small>
          </button>
        ))}
      </div>
    </div>
  );
}

function pixels(sizes: Partial<Box>): Record<string, string> {
  return Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, `${size}px`]));
}

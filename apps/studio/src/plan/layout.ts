export interface GraphStep {
  id: string;
  tool: string;
  needs: string[];
  status: "ok" | "failed" | "skipped" | "running" | "waiting" | "stopped" | "not_started";
}

export interface PlanGraph {
  layers: GraphStep[][];
}

export const NODE = { width: 176, height: 52 };
const CELL = { width: 236, height: 72 };
const MARGIN = 20;
/** One step may have thousands of edges, and past this many in view they are a blot anyway. */
const MAX_EDGES = 600;

export interface Placed {
  step: GraphStep;
  x: number;
  y: number;
  /** The steps that need it. */
  next: Placed[];
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A column for each layer. */
export class Layout {
  readonly width: number;
  readonly height: number;
  readonly byId = new Map<string, Placed>();
  readonly #columns: Placed[][];

  constructor({ layers }: PlanGraph) {
    this.#columns = layers.map((layer, column) =>
      layer.map((step, row) => ({ step, x: MARGIN + column * CELL.width, y: MARGIN + row * CELL.height, next: [] })),
    );
    for (const placed of this.#columns.flat()) {
      this.byId.set(placed.step.id, placed);
      for (const id of placed.step.needs) this.byId.get(id)?.next.push(placed);
    }
    const rows = layers.reduce((most, layer) => Math.max(most, layer.length), 0);
    this.width = 2 * MARGIN + (layers.length - 1) * CELL.width + NODE.width;
    this.height = 2 * MARGIN + (rows - 1) * CELL.height + NODE.height;
  }

  /** The steps in a box, and one cell beyond it on each side, so that Tab always has somewhere to go. */
  within({ left, top, width, height }: Box): Placed[] {
    const cells = (from: number, size: number, cell: number): [number, number] => [
      Math.max(Math.floor(from / cell) - 1, 0),
      Math.ceil((from + size) / cell) + 1,
    ];
    return this.#columns
      .slice(...cells(left, width, CELL.width))
      .flatMap((column) => column.slice(...cells(top, height, CELL.height)));
  }

  /** The edges that touch these steps. */
  edgesOf(steps: readonly Placed[]): [from: Placed, to: Placed][] {
    const shown = new Set(steps);
    const each = Math.ceil(MAX_EDGES / steps.length);
    return steps.flatMap((placed) => {
      const inward = placed.step.needs.slice(0, each).flatMap((id) => this.byId.get(id) ?? []);
      const outward = placed.next.slice(0, each).filter((to) => !shown.has(to));
      return [...inward.map((from) => edge(from, placed)), ...outward.map((to) => edge(placed, to))];
    });
  }
}

function edge(from: Placed, to: Placed): [Placed, Placed] {
  return [from, to];
}

/** An SVG path, relative to the box. One that skips a layer runs between rows, never behind another step. */
export function edgePath(from: Placed, to: Placed, { left, top }: Box): string {
  const [x1, y1] = [from.x + NODE.width - left, from.y + NODE.height / 2 - top];
  const [x2, y2] = [to.x - left, to.y + NODE.height / 2 - top];
  const gap = CELL.width - NODE.width;
  const bend = (x: number, fromY: number, toY: number): string =>
    `C${x + gap / 2},${fromY} ${x + gap / 2},${toY} ${x + gap},${toY}`;
  if (x2 - x1 === gap) return `M${x1},${y1}${bend(x1, y1, y2)}`;
  const lane = y1 + (y2 < y1 ? -CELL.height : CELL.height) / 2;
  return `M${x1},${y1}${bend(x1, y1, lane)}H${x2 - gap}${bend(x2 - gap, lane, y2)}`;
}

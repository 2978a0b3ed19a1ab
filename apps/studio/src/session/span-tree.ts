import type { ReceiptFacts, TraceSpan } from "@nonoka/core";

export interface SpanNode {
  span: TraceSpan;
  children: SpanNode[];
}

/** The start of a map's item, whose steps have its key, and the mark of a failure that the run's own span tells. */
const BOOKKEEPING = ["w.map", "w.fail"];

/** Spans under their parents, in the order that they began. A turn only groups, so its spans go to its run. */
export function spanTree(spans: readonly TraceSpan[]): SpanNode[] {
  const roots: SpanNode[] = [];
  const childrenOf = new Map<string | undefined, SpanNode[]>();
  for (const span of spans) {
    if (span.kind === "tool" && BOOKKEEPING.includes(span.name)) continue;
    const siblings = childrenOf.get(span.parentId) ?? roots;
    const children = span.kind === "turn" ? siblings : [];
    if (span.kind !== "turn") siblings.push({ span, children });
    childrenOf.set(span.id, children);
  }
  return roots;
}

export function spanStatus({ status = "queued", details }: TraceSpan, isLive: boolean): string {
  // A command that failed is a call that succeeded, which is not what the reader wants to know.
  const exitCode = (details.receipt as ReceiptFacts | undefined)?.exitCode;
  if (exitCode) return `exit ${exitCode}`;
  if (details.expired) return status === "ok" ? "timed_out" : "expired";
  // The journal says "running" of whatever a dead process had begun, too.
  return status === "running" && !isLive ? "stopped" : status;
}

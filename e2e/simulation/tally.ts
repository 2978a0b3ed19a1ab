export type Group =
  | "program"
  | "statement"
  | "fault"
  | "action"
  | "change"
  | "answer"
  | "outcome"
  | "conversation"
  | "race"
  | "violation";

/** How often each kind of thing has really happened, as opposed to having been generated. */
export class Tally {
  readonly groups: Record<Group, Map<string, number>> = {
    program: new Map(),
    statement: new Map(),
    fault: new Map(),
    action: new Map(),
    change: new Map(),
    answer: new Map(),
    outcome: new Map(),
    conversation: new Map(),
    race: new Map(),
    violation: new Map(),
  };

  count(group: Group, kind: string): void {
    const counts = this.groups[group];
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }

  toString(): string {
    const lines = Object.entries(this.groups).flatMap(([group, counts]) => [
      group,
      ...[...counts.keys()].sort().map((kind) => `${String(counts.get(kind)).padStart(11)}  ${kind}`),
    ]);
    return lines.join("\n");
  }
}

import { type Call, type KeptEvent, resultOf, type Session, threadOf, type Wait, waitOf } from "@nonoka/core/internal";
import TinyQueue from "tinyqueue";

interface OpenWait {
  call: Call;
  wait: Wait;
}

/** The waits for one name of event, and the events of that name that no wait has taken. Each has its next one first. */
interface Channel {
  waits: TinyQueue<OpenWait>;
  events: Set<KeptEvent>;
}

const indexes = new WeakMap<Session["waits"], WaitIndex>();

/**
 * A session's deadlines in order, and its events beside the waits for them, so that ending one wait costs the same
 * however many there are. What is no longer open is dropped as it is met.
 */
export class WaitIndex {
  readonly #session: Session;
  readonly #deadlines = new TinyQueue<OpenWait & { until: number }>(
    [],
    (a, b) => a.until - b.until || a.call.seq - b.call.seq,
  );
  readonly #channels = new Map<string, Channel>();
  /** The oldest event of each channel that had a wait too. */
  readonly #matched = new TinyQueue<KeptEvent>([], (a, b) => a.seq - b.seq);
  /** The waits of which only one may end, by their group. */
  readonly #rivals = new Map<string, Call[]>();
  #indexed = 0;

  /** Undefined if nothing has ever waited, as in most sessions. */
  static of(session: Session): WaitIndex | undefined {
    if (session.waits.log.length === 0) return undefined;
    let index = indexes.get(session.waits);
    if (!index) {
      index = new WaitIndex(session);
      indexes.set(session.waits, index);
    }
    index.#update();
    return index;
  }

  private constructor(session: Session) {
    this.#session = session;
  }

  nextDeadline(): (OpenWait & { until: number }) | undefined {
    return this.#firstOpen(this.#deadlines);
  }

  /** The oldest event that has a wait, and the wait whose turn it is. */
  nextMatch(): { call: Call; event: KeptEvent } | undefined {
    for (let event = this.#matched.peek(); event; event = this.#matched.peek()) {
      const first = this.#firstOf(event.name);
      if (first.call && first.event === event) return { call: first.call, event };
      this.#matched.pop();
      if (first.call && first.event) this.#matched.push(first.event);
    }
    return undefined;
  }

  /** The names of the events that are waited for. */
  eventNames(max: number): string[] {
    const names: string[] = [];
    for (const name of this.#channels.keys()) if (this.#firstOf(name).call && names.push(name) === max) break;
    return names;
  }

  #update(): void {
    const { waits, calls, received } = this.#session;
    for (; this.#indexed < waits.log.length; this.#indexed++) {
      const entry = waits.log[this.#indexed] as string | number;
      const event = typeof entry === "number" ? received.events[entry] : undefined;
      if (event) this.#addTo(event.name, ({ events }) => events.add(event));

      const call = typeof entry === "string" ? calls[entry] : undefined;
      const group = call && groupOf(call);
      if (call && group) this.#rivals.set(group, [...this.#rivalsOf(call), call]);
      const wait = call && waitOf(call);
      if (wait?.until !== undefined && call) this.#deadlines.push({ call, wait, until: wait.until });
      if (wait?.event !== undefined && call) this.#addTo(wait.event, (channel) => channel.waits.push({ call, wait }));
    }
  }

  #addTo(name: string, add: (channel: Channel) => void): void {
    const before = this.#firstOf(name);
    const channel = this.#channels.get(name) ?? { waits: new TinyQueue([], inTurn), events: new Set() };
    add(channel);
    this.#channels.set(name, channel);
    const { call, event } = this.#firstOf(name);
    if (call && event && !(before.call && before.event)) this.#matched.push(event);
  }

  #firstOf(name: string): { call?: Call | undefined; event?: KeptEvent | undefined } {
    const channel = this.#channels.get(name);
    if (!channel) return {};
    const call = this.#firstOpen(channel.waits)?.call;
    const event = firstLeft(channel.events, ({ seq }) => seq in this.#session.received.events);
    if (!call && !event) this.#channels.delete(name);
    return { call, event };
  }

  #firstOpen<Open extends OpenWait>(waits: TinyQueue<Open>): Open | undefined {
    for (let next = waits.peek(); next && !this.#isOpen(next); next = waits.peek()) waits.pop();
    return waits.peek();
  }

  /** One that a rival has beaten is closed only when its code next runs, and must take no event meanwhile. */
  #isOpen({ call, wait }: OpenWait): boolean {
    if (waitOf(call) !== wait || this.#session.calls[call.id] !== call) return false;
    return !this.#rivalsOf(call).some((rival) => resultOf(rival)?.status === "ok");
  }

  #rivalsOf(call: Call): Call[] {
    return this.#rivals.get(groupOf(call) ?? "")?.filter((rival) => this.#session.calls[rival.id] === rival) ?? [];
  }
}

function groupOf(call: Call): string | undefined {
  return "anyOf" in call.origin && call.origin.anyOf ? `${threadOf(call)} ${call.origin.anyOf}` : undefined;
}

function inTurn(a: OpenWait, b: OpenWait): number {
  return (b.wait.priority ?? 0) - (a.wait.priority ?? 0) || a.call.seq - b.call.seq;
}

function firstLeft<Item>(items: Set<Item>, isLeft: (item: Item) => boolean): Item | undefined {
  for (const item of items) {
    if (isLeft(item)) return item;
    items.delete(item);
  }
  return undefined;
}

import { signal } from "@preact/signals";
import type { SessionInfo } from "../api/types.js";
import { Anchor, type Place } from "../scroll/anchor.js";

interface Saved {
  conversation?: Place;
  timeline?: Place;
  opened?: string[];
  sought?: string;
  panelsTop?: number | undefined;
}

const MAX_OPENED = 200;
/** Rows that a jump leads to are put this far down, so that what came before them shows. */
const JUMP_OFFSET = 72;
/** The height of the timeline's axis, which covers its top. */
const AXIS_OFFSET = 32;

/** Where the reader is in a session, and what they have opened and searched for. The tab keeps it for Back and reload. */
export class Reading {
  readonly conversation: Anchor;
  readonly timeline: Anchor;
  /** Rows leave the page as it scrolls, so they cannot keep this themselves. */
  readonly opened = signal<readonly string[]>([]);
  readonly sought = signal("");
  /** The row that a search or a link has led to. */
  readonly marked = signal<string | undefined>(undefined);
  readonly #key: string;
  #panelsTop: number | undefined;

  constructor({ id, createdAt }: SessionInfo) {
    this.#key = `nonoka.reading.${createdAt}.${id}`;
    const saved: Saved = JSON.parse(sessionStorage.getItem(this.#key) ?? "{}");
    this.opened.value = saved.opened ?? [];
    this.sought.value = saved.sought ?? "";
    this.#panelsTop = saved.panelsTop;
    this.timeline = new Anchor(saved.timeline, () => this.#save());
    this.conversation = new Anchor(saved.conversation, (place) => {
      this.timeline.goTo(place === "end" ? place : { ...place, offset: AXIS_OFFSET });
      this.#save();
    });
  }

  /** How far down the window the panels begin. */
  get panelsTop(): number | undefined {
    return this.#panelsTop;
  }

  notePanelsTop(top: number): void {
    this.#panelsTop = top;
    this.#save();
  }

  show(row: string): void {
    this.marked.value = row;
    this.conversation.goTo({ row, offset: JUMP_OFFSET });
    this.conversation.bringIntoView();
  }

  /** As `show`, for a link outside the conversation. The focus goes along, which a search's must not. */
  follow(row: string): void {
    this.show(row);
    this.conversation.focus();
  }

  setOpen(id: string, isOpen: boolean): void {
    const others = this.opened.peek().filter((each) => each !== id);
    this.opened.value = isOpen ? [...others, id].slice(-MAX_OPENED) : others;
    this.#save();
  }

  seek(text: string): void {
    this.sought.value = text;
    this.marked.value = undefined;
    this.#save();
  }

  #save(): void {
    const places = { conversation: this.conversation.place, timeline: this.timeline.place };
    const saved = { ...places, opened: this.opened.peek(), sought: this.sought.peek(), panelsTop: this.#panelsTop };
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(saved));
    } catch {
      // Drafts have filled the storage, and they matter more than a place.
    }
  }
}

/** Something that is sent to a session from outside, such as a cancel. */
export interface InboxPost {
  /** A second entry with this id is dropped, even after the first has been consumed, until the session is deleted. */
  id: string;
  text: string;
  /** Refuses the entry if the inbox already holds this many. No limit by default. */
  maxUnread?: number | undefined;
  /**
   * How long, on the store's clock, the inbox of a session with no records is kept. Each such post can only extend the
   * time, and the session's first append lifts it. By default, a session with no records takes no entry.
   */
  keepMs?: number | undefined;
}

/** A `duplicate` is reported before `full`. `no_session`: it has no records, and the post has no `keepMs`. */
export type PostOutcome = "added" | "duplicate" | "full" | "no_session";

export interface InboxEntry {
  /** Higher than that of every earlier entry of the session. */
  position: number;
  id: string;
  text: string;
  /** When it was posted, on the store's clock, in milliseconds since 1970. */
  at: number;
}

// What a store or a memory backend is written against.
export { checkMemoryName, memoryPageSize, newMemoryEntry, queryTerms } from "./memory/memory-limits.js";
export { searchTerms } from "./memory/search-terms.js";
export type {
  Acquisition,
  CheckpointStore,
  JournalPage,
  JournalWrite,
  Lease,
  LeaseClaim,
  ReadLimit,
  StoredBlob,
  Tombstone,
  WriteReceipt,
} from "./store/checkpoint-store.js";
export type { InboxEntry, InboxPost, PostOutcome } from "./store/inbox.js";
export { parseSummary } from "./store/parse-summary.js";
export type { DueQuery, RowPage, SessionQuery, SessionRow, SessionSummary } from "./store/session-index.js";
export { withinLimit } from "./store/within-limit.js";

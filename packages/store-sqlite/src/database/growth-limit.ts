import { statfsSync, statSync } from "node:fs";
import type { Database } from "better-sqlite3";

const RESERVE_BYTES = 8 * 1024 * 1024;
const NO_LIMIT = 0xfffffffe;

/**
 * Stops this connection from growing the file into the last of its disk. A file that has filled the disk cannot take
 * the new pages in its log, so the log can never be reused, and no write is possible any more, not even a delete.
 */
export function limitGrowth(db: Database, mayUseReserve = false): void {
  if (db.memory) return;
  const pageSize = db.pragma("page_size", { simple: true }) as number;
  const pages = Math.floor(largestSize(db.name, mayUseReserve) / pageSize);
  db.pragma(`max_page_count = ${Math.min(Math.max(pages, 1), NO_LIMIT)}`);
}

function largestSize(path: string, mayUseReserve: boolean): number {
  try {
    const { bsize, blocks, bavail } = statfsSync(path);
    // Some file systems do not know their size.
    if (blocks === 0 || mayUseReserve) return Number.POSITIVE_INFINITY;
    const reserve = Math.min(RESERVE_BYTES, (blocks * bsize) / 4);
    // A new page needs room twice: in the log, and then in the file.
    return statSync(path).size + Math.max(bavail * bsize - reserve, 0) / 2;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

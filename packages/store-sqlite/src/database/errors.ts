import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";

const LOCKED = /^SQLITE_(BUSY|PROTOCOL)/;

/** Each kind of failure: the SQLite and file system codes that mean it, and what to do about it. */
const FAILURES = [
  {
    // The statements are fixed, so a plain SQLITE_ERROR means that a table or a column is gone.
    causes: /^SQLITE_(CORRUPT|NOTADB|ERROR$)/,
    code: "store_corrupt",
    problem: "is damaged, or is not a SQLite database",
    fix: "Restore it from a backup, or choose another path.",
  },
  {
    causes: /^(SQLITE_(READONLY|PERM)|EACCES|EPERM|EROFS)/,
    code: "store_read_only",
    problem: "cannot be written",
    fix: "Give this user write access to the file and its folder, or choose another path.",
  },
  {
    causes: /^(SQLITE_(FULL|IOERR_SHMSIZE)|ENOSPC|EDQUOT)/,
    code: "store_full",
    problem: "has no room to grow",
    fix: "Free some space on its disk.",
  },
  {
    causes: LOCKED,
    code: "store_unavailable",
    problem: "stayed locked by another connection",
    fix: "End that program's transaction, or raise busyTimeoutMs.",
  },
];

const OTHER_FAILURE = {
  code: "store_unavailable",
  problem: "cannot be used",
  fix: "Check that the path names a file on a working local disk.",
};

export function isLocked(error: unknown): boolean {
  return LOCKED.test(codeOf(error));
}

export function isFull(error: unknown): boolean {
  return codeOf(error) === "SQLITE_FULL";
}

export function isConflict(error: unknown): boolean {
  return /^SQLITE_CONSTRAINT_(UNIQUE|PRIMARYKEY)$/.test(codeOf(error));
}

export function isDiskFailure(error: unknown): boolean {
  return codeOf(error).startsWith("SQLITE_IOERR");
}

export function unerasedError(path: string, error: unknown): NonokaError {
  const { code, message } = storeError(path, error);
  const state =
    "The data is deleted, but its text is still in the database's files. It is erased once that is possible.";
  return new NonokaError(code, `${state} ${message}`, { cause: error });
}

export function storeError(path: string, error: unknown): NonokaError {
  if (error instanceof NonokaError) return error;
  const { code, problem, fix } = FAILURES.find(({ causes }) => causes.test(codeOf(error))) ?? OTHER_FAILURE;
  return new NonokaError(code, `The database ${path} ${problem} (${messageOf(error)}). ${fix}`, { cause: error });
}

function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

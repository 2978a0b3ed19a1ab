import { type BigIntStats, fstatSync } from "node:fs";

/**
 * What a standard stream is connected to. Without `bigint`, Node keeps the answer in a buffer that its `realpath` also
 * reads, and after a pipe's it stops following symbolic links: packages installed by pnpm then fail to load.
 */
export function statStream(fd: 0 | 1 | 2): BigIntStats {
  return fstatSync(fd, { bigint: true });
}

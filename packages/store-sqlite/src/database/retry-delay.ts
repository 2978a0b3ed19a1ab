/** Short and never growing: SQLite's lock has no queue, so a waiter that backs off starves behind busy writers. */
export function retryDelay(): number {
  return 1 + Math.random() * 4;
}

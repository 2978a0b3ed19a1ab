/** The server's time in milliseconds since 1970, which all times in the tables are in. */
export const NOW = "floor(date_part('epoch', clock_timestamp()) * 1000)";

/** Names may be too long for an index, so their hashes are in it. */
export function hashOf(text: string): string {
  return `hashtextextended(${text}, 0)`;
}

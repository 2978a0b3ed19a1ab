/** Milliseconds, or text such as "90s", "3d" or "1h 30m". A day is always 24 hours. */
export type Duration = number | string;

const SECOND = 1000;
const DAY = 86_400 * SECOND;
const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|milliseconds?)$/i, 1],
  [/^(s|secs?|seconds?)$/i, SECOND],
  // "M" is a month in some notations.
  [/^m$/, 60 * SECOND],
  [/^(mins?|minutes?)$/i, 60 * SECOND],
  [/^(h|hrs?|hours?)$/i, 3600 * SECOND],
  [/^(d|days?)$/i, DAY],
  [/^(w|weeks?)$/i, 7 * DAY],
];
const MAX_DURATION_MS = 36_525 * DAY;
export const DURATION = `milliseconds, or text such as "90s", "3d" or "1h 30m" (units: ms, s, m, h, d, w), up to 100 years`;

/** Whole milliseconds, or undefined for anything that is not a duration. */
export function parseDuration(duration: unknown): number | undefined {
  const ms = typeof duration === "string" ? parseText(duration) : duration;
  return typeof ms === "number" && ms >= 0 && ms <= MAX_DURATION_MS ? Math.round(ms) : undefined;
}

function parseText(text: string): number {
  let total = Number.NaN;
  const rest = text.slice(0, 100).replace(/(\d+(?:\.\d+)?)\s*([a-z]+)/gi, (_, amount: string, unit: string) => {
    const ms = Number(amount) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? Infinity);
    total = (total || 0) + (Number.isNaN(ms) ? Infinity : ms);
    return "";
  });
  return rest.trim() || text.length > 100 ? Number.NaN : total;
}

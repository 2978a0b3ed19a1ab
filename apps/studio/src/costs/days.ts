export interface Day {
  /** As the server names it, such as 2031-03-04. */
  key: string;
  start: number;
  label: string;
}

/** The days up to today, oldest first, in the reader's time zone. */
export function lastDays(count: number): Day[] {
  const today = new Date();
  return Array.from({ length: count }, (_, index) => {
    const date = new Date(today.getFullYear(), today.getMonth(), today.getDate() - count + 1 + index);
    const key = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((part) => `${part}`.padStart(2, "0"));
    const label = date.toLocaleDateString(undefined, { month: "short", day: "numeric" });
    return { key: key.join("-"), start: date.getTime(), label };
  });
}

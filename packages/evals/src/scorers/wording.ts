import { redact } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";

export function quote(value: unknown): string {
  return excerpt(JSON.stringify(redact(value)) ?? "nothing", 300);
}

export function times(count: number): string {
  return ["0 times", "once", "twice"][count] ?? `${count} times`;
}

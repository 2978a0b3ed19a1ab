import { isObject, own } from "@nonoka/core/internal";

/** Whether a value has all that is wanted of it. An object may have more keys, at any depth, but a list no more items. */
export function hasFields(actual: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted))
    return (
      Array.isArray(actual) &&
      actual.length === wanted.length &&
      wanted.every((item, at) => hasFields(actual[at], item))
    );
  if (!isObject(wanted)) return actual === wanted;
  return isObject(actual) && Object.entries(wanted).every(([key, item]) => hasFields(own(actual, key), item));
}

/** A workflow's `w.step` calls no tool, so it goes by its key. */
export function nameOf({ tool, step }: { tool: string; step?: string | undefined }): string {
  return tool === "w.step" && step !== undefined ? step : tool;
}

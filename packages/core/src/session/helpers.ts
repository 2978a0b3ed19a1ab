import type { HelperPoint, Run } from "./session.js";

type HelperWork = NonNullable<Run["helpers"][HelperPoint]>;

/** `helper` is a call's `helper`, or an aside's key: each begins with its point. */
export function pointOf(helper: string): HelperPoint {
  return helper.split(" ", 1)[0] as HelperPoint;
}

export function workOf({ helpers }: Run, helper: string): HelperWork {
  const point = pointOf(helper);
  helpers[point] ??= { calls: [], asides: {} };
  return helpers[point];
}

export function helperCallsOf({ helpers }: Run): string[] {
  return Object.values(helpers).flatMap(({ calls }) => calls);
}

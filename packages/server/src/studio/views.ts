import type { SessionView } from "@nonoka/runtime";

/** The parts of a session that the page asks for one at a time, since the whole may be large. */
export const VIEWS: Record<string, (session: SessionView, query: Record<string, string>) => object> = {
  standing: ({ termination, final }) => ({ termination, final }),
};

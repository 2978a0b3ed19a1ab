import type { Place } from "../file/place.js";

/** Where one agent or workflow names another. */
export interface Link {
  name: string;
  place: Place;
  isHandoff?: true;
}

type LinksOf = (name: string) => readonly Link[];

/** All that `start` leads to, each with the shortest way there. */
export function waysFrom(start: string, linksOf: LinksOf): Map<string, Link[]> {
  const ways = new Map<string, Link[]>([[start, []]]);
  for (const [name, way] of ways)
    for (const link of linksOf(name)) if (!ways.has(link.name)) ways.set(link.name, [...way, link]);
  return ways;
}

/** A cycle of handoffs is allowed, since one agent takes another's place. Any other link would nest without end. */
export function assertNoCycle(names: Iterable<string>, linksOf: LinksOf, subject: string): void {
  for (const name of names) {
    for (const link of linksOf(name)) {
      const back = link.isHandoff ? undefined : waysFrom(link.name, linksOf).get(name);
      if (!back) continue;
      const steps = [link, ...back].map((each) => ` → ${each.name}${each.isHandoff ? " (by handoff)" : ""}`);
      const { place } = back.at(-1) ?? link;
      throw place.error(`${subject} use each other in a cycle: ${name}${steps.join("")}. Remove one link.`);
    }
  }
}

import { Cell } from "../api/cell.js";

/** The fragment, such as `#/session?id=7`, read as an address of its own. */
export const route = new Cell(readRoute());
addEventListener("hashchange", () => route.set(readRoute()));

export function sessionLink(id: string): string {
  return `#/session?${new URLSearchParams({ id })}`;
}

export function go(link: string): void {
  location.hash = link;
}

function readRoute(): { page: string; query: URLSearchParams } {
  const [, page = "", query] = /^#\/(\w*)\??(.*)/.exec(location.hash) ?? [];
  return { page, query: new URLSearchParams(query) };
}

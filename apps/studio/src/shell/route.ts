import { signal } from "@preact/signals";

/** The fragment, such as `#/session?id=7`, read as an address of its own. */
export const route = signal(readRoute());
addEventListener("hashchange", () => {
  route.value = readRoute();
});

export function sessionLink(id: string): string {
  return `#/session?${new URLSearchParams({ id })}`;
}

export function go(link: string): void {
  location.hash = link;
}

/** For each key that is typed into a filter, which must not be a step in the tab's history. */
export function replaceRoute(link: string): void {
  history.replaceState(null, "", link);
  route.value = readRoute();
}

function readRoute(): { page: string; query: URLSearchParams } {
  const [, page = "", query] = /^#\/(\w*)\??(.*)/.exec(location.hash) ?? [];
  return { page, query: new URLSearchParams(query) };
}

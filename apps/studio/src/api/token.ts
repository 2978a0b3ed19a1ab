const KEY = "nonoka.token";

/** Moves the token out of the address and the tab's history. It comes in the fragment, which no request carries. */
export function takeToken(): boolean {
  const [, token] = /^#token=([\w-]+)/.exec(location.hash) ?? [];
  if (!token) return false;
  // Unlike a cookie, this is kept from the other ports of this machine.
  localStorage.setItem(KEY, token);
  history.replaceState(null, "", "#/");
  return true;
}

export function authorization(): string {
  return `Bearer ${localStorage.getItem(KEY) ?? ""}`;
}

/** Not `AbortSignal.any`, which on Node 20 keeps a little memory per request for as long as the server lives. */
export function lifetimeOf(...causes: AbortSignal[]): AbortController {
  const lifetime = new AbortController();
  const end = (): void => lifetime.abort();
  for (const cause of causes) cause.addEventListener("abort", end);
  lifetime.signal.addEventListener("abort", () => {
    for (const cause of causes) cause.removeEventListener("abort", end);
  });
  if (causes.some(({ aborted }) => aborted)) end();
  return lifetime;
}

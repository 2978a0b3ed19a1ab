import { QueryClient } from "@tanstack/preact-query";

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The server is on this machine, so it answers even when the browser has no network.
      networkMode: "always",
      retry: false,
      // On a return to a screen, an old answer would offer calls that have since been decided.
      gcTime: 0,
      refetchOnWindowFocus: false,
    },
    mutations: { networkMode: "always" },
  },
});

/** Reads again, at once, all that is polled. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries({ predicate: ({ meta }) => meta?.isPolled === true });
}

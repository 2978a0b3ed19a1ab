import { useEffect, useState } from "react";
import { PEOPLE, type Person } from "../people.js";

/** From the address, so that two tabs can be two people. */
export const me: Person = PEOPLE.find(({ id }) => id === new URLSearchParams(location.search).get("as")) ?? PEOPLE[0];
export const headers: Record<string, string> = { "x-demo-user": me.id };

export async function get<T>(path: string): Promise<T> {
  const response = await fetch(`/api${path}`, { headers });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export function post(path: string, body: object): Promise<Response> {
  const init = { method: "POST", headers: { ...headers, "content-type": "application/json" } };
  return fetch(`/api${path}`, { ...init, body: JSON.stringify(body) });
}

/** Loads again each second, for as long as there is a `load`. It keeps the last value while the server is down. */
export function usePoll<T>(load: (() => Promise<T>) | undefined): { value?: T; isDown?: boolean } {
  const [state, setState] = useState<{ value?: T; isDown?: boolean }>({});
  useEffect(() => {
    let isStopped = false;
    void (async () => {
      while (load && !isStopped) {
        const next = await load().then(
          (value) => ({ value, isDown: false }),
          () => ({ isDown: true }),
        );
        if (!isStopped) setState((last) => ({ ...last, ...next }));
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
    })();
    return () => {
      isStopped = true;
    };
  }, [load]);
  return state;
}

import { messageOf } from "@nonoka/core/internal";
import { useState } from "preact/hooks";

export interface Action {
  isBusy: boolean;
  error: string | undefined;
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    setError(undefined);
    await work().catch((failure) => setError(messageOf(failure)));
    setBusy(false);
  }
  return { isBusy, error, run };
}

import type { Signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { SessionInfo } from "../api/types.js";
import type { Reading } from "./reading.js";
import type { Live } from "./use-live.js";

/** What each part of a session's screen shares. */
export interface Scene {
  session: SessionInfo;
  /** It changes whenever what the server says of the session may have. */
  version: string;
  live: Signal<Live>;
  reading: Reading;
  /** `at` is the last record to copy. */
  onFork(at: number): void;
  /** With no name, the operator picks the event. */
  onSendEvent(event: { name?: string }): void;
}

export const SceneContext = createContext<Scene | undefined>(undefined);

export function useScene(): Scene {
  return useContext(SceneContext) as Scene;
}

import type { JSX } from "preact";
import { words } from "../text/figures.js";
import { Icon, type IconName } from "./icon.js";

type Look = readonly [tone: "good" | "bad" | "warn" | "live" | "crash" | "quiet", icon: IconName];

const LOOKS: Record<string, Look> = {
  completed: ["good", "check"],
  ok: ["good", "check"],
  running: ["live", "play"],
  paused: ["warn", "pause"],
  waiting: ["warn", "pause"],
  interrupted: ["crash", "bolt"],
  unknown: ["crash", "question"],
  failed: ["bad", "cross"],
  damaged: ["bad", "question"],
  error: ["bad", "cross"],
  rejected: ["bad", "cross"],
  expired: ["bad", "cross"],
  timed_out: ["quiet", "stop"],
  cancelled: ["quiet", "stop"],
  stopped: ["quiet", "stop"],
  skipped: ["quiet", "skip"],
  missed: ["warn", "skip"],
};

export function lookOf(status: string): Look {
  return LOOKS[status.replace(/^exit .*/, "error")] ?? ["quiet", "ring"];
}

/** A colour, a shape and a word, so that no one of them has to be enough. */
export function Status({ status }: { status: string }): JSX.Element {
  const [tone, icon] = lookOf(status);
  return (
    <span class={`status ${tone}`}>
      <Icon name={icon} />
      {words(status)}
    </span>
  );
}

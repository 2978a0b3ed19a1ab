import type { Message, RunInfo } from "@nonoka/core";
import { mapMessageMedia } from "../journal/media-parts.js";
import { withMediaData } from "../journal/stored-media.js";
import type { ModelScope } from "./scope.js";

/** The data that each agent at work last sent, most of which it will send again. It goes when the run does. */
const lastSent = new WeakMap<RunInfo, Map<string, string>>();

/** The messages of a request, with the data of their stored images and files. */
export function withRequestMedia({ env, info }: ModelScope, messages: readonly Message[]): Promise<Message[]> {
  // A copy, since an agent's callbacks may be asking at the same time.
  const loaded = new Map(lastSent.get(info));
  lastSent.set(info, loaded);
  return withMediaData(
    env.reads,
    info.sessionId,
    (change) => messages.map((message) => mapMessageMedia(message, change)),
    loaded,
  );
}

import { setMaxListeners } from "node:events";
import { messageOf } from "@nonoka/core/internal";
import { Limiter } from "./access/limits.js";
import { catalogOf } from "./catalog.js";
import { type Api, checkOptions, type ServerOptions } from "./options.js";

/** Checks the options, and makes of them what every request shares. */
export function apiOf(options: ServerOptions, closing: AbortSignal): Api {
  checkOptions(options);
  const { runner, deps, queue, memoryScopes, showTools = [], logger = console } = options;
  setMaxListeners(0, closing);
  return {
    runner,
    deps,
    queue,
    memoryScopes,
    showTools,
    ...catalogOf(options),
    limiter: new Limiter(options.limits),
    closing,
    report: (message, error, sessionId) => logger.error({ sessionId, error: messageOf(error) }, message),
  };
}

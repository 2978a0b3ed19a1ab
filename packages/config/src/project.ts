import type { Place } from "./file/place.js";
import type { Environment } from "./file/variables.js";
import type { Modules } from "./modules/modules.js";
import type { FileSpec } from "./schema/file.js";

/** What every part of one loaded file shares. */
export interface Project {
  readonly spec: FileSpec;
  readonly place: Place;
  readonly env: Environment;
  /** Replaced by each reload. */
  modules: Modules;
  /** Run by `config.close()`, once the Runners have closed. */
  readonly cleanups: (() => unknown)[];
  warn(message: string): void;
}

import type { ModelCatalog } from "@nonoka/core";
import type { RunEnvironment, RunScope } from "../observe/scope.js";
import type { Router } from "./router.js";

export interface ModelEnvironment extends RunEnvironment {
  readonly router: Router;
  readonly catalog: ModelCatalog;
}

export interface ModelScope extends RunScope {
  readonly env: ModelEnvironment;
}

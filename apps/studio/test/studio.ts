import { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { onTestFinished } from "vitest";
import { startStudio } from "../../../packages/cli/test/studio.js";
import { openPage } from "./browser.js";

export { fixtureProject, script } from "../../../packages/cli/test/cli.js";

/** The built `nonoka studio`, open in Chromium. */
export async function openStudio(project, ...args: string[]) {
  const studio = await startStudio(project, ...args);
  return { ...(await openPage(studio.url)), studio };
}

/** The project's own store, to fill from the test. */
export function storeOf(project, options = {}) {
  const store = sqliteStore({ path: project.path(".nonoka/sessions.db") });
  const runner = new Runner({ checkpoint: store, ...options });
  onTestFinished(() => runner.close());
  return { store, runner };
}

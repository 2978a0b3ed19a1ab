import { startStudio } from "../../../packages/cli/test/studio.js";
import { openPage } from "./browser.js";

export { fixtureProject, script, twoApprovalsProject } from "../../../packages/cli/test/cli.js";
export { damageRow, storeOf } from "../../../packages/cli/test/store.js";

/** The built `nonoka studio`, open in Chromium. */
export async function openStudio(project, ...args: string[]) {
  const studio = await startStudio(project, ...args);
  return { ...(await openPage(studio.url)), studio };
}

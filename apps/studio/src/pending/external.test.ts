import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, script } from "../../test/studio.js";

async function waitingForHost() {
  const project = fixtureProject();
  project.write("nonoka.yaml", `${project.read("nonoka.yaml")}      - { external: build, description: Build. }\n`);
  await project.run("run", "-s", "s", script([["build"]], "$results"));
  const studio = await openStudio(project);
  await studio.visit("s");
  return { ...studio, card: studio.region("Waits for its host: build"), told: studio.page.locator(".reply").last() };
}

describe.skipIf(!hasChromium)("a call that waits for its host", () => {
  it("takes a result as it is, even one that looks like a receipt", async () => {
    const { page, card, button, told } = await waitingForHost();
    await button("Give the result").click();
    expect(await button("Record the result").isDisabled()).toBe(true);
    await card.getByLabel("Result, as JSON").fill('{ "exitCode": 2 }');
    await button("Record the result").click();
    await textOf(told).toContain('{"exitCode":2}');
    await textOf(page.locator(".call .status")).toBe("ok");
    await textOf(page.locator(".note")).toContain("Result recorded by sam");
  });

  it("keeps every digit of a long id in a result", async () => {
    const { card, button, told } = await waitingForHost();
    await button("Give the result").click();
    await card.getByLabel("Result, as JSON").fill('{ "id": 12345678901234567891 }');
    await button("Record the result").click();
    await textOf(told).toContain('{"id":"12345678901234567891"}');
  });

  it("takes a receipt, and keeps waiting while one is refused", async () => {
    const { page, card, button, status, told } = await waitingForHost();
    await button("Give the result").click();
    await card.getByLabel("It is a receipt").check();
    await card.getByLabel("Result, as JSON").fill('{ "exit_code": 2 }');
    await button("Record the result").click();
    await textOf(card.getByRole("alert")).toContain("exit_code");
    await textOf(status).toBe("paused");

    await card.getByLabel("Result, as JSON").fill('{ "result": "no compiler", "exitCode": 2 }');
    await button("Record the result").click();
    await textOf(told).toMatch(/no compiler\s*\[Exit code 2\.\]/);
    await textOf(page.locator(".call .status")).toBe("exit 2");
  });

  it("is no longer said to wait once its run is cancelled", async () => {
    const { page, button } = await waitingForHost();
    await textOf(page.locator(".note")).toContain("Waiting for its host");
    await button("Cancel").click();
    await button("Cancel the run").click();
    await textOf(page.locator(".note")).toMatch(/^Waited for its host for .*, with no answer$/m);
  });
});

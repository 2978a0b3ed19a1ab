import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { emptyProject } from "../../../packages/cli/test/cli.js";
import { hasChromium, openPage, textOf } from "../../studio/test/browser.js";
import { openOrders } from "../../support-desk/src/orders.js";

const MAIN = fileURLToPath(new URL("../dist/main.js", import.meta.url));

it.skipIf(!hasChromium)(
  "opens the studio on the demo apps, where the desk's refund is approved and completes",
  { timeout: 180_000 },
  async () => {
    const { folder } = emptyProject();
    const env = { PATH: process.env.PATH, TMPDIR: folder };
    const demo = spawn(process.execPath, [MAIN, "--port", "0"], { env, stdio: ["ignore", "pipe", "inherit"] });
    const exited = once(demo, "exit");
    onTestFinished(() => void demo.kill());
    const [printed] = await Promise.race([once(demo.stdout, "data"), exited]);
    const { page, visit, button, status, region } = await openPage(/http\S+/.exec(String(printed))[0]);
    const scratch = () => readdirSync(folder).filter((name) => name.startsWith("nonoka-studio-"));
    const orders = openOrders({ path: join(folder, scratch()[0], "orders.db") });
    const refunds = () => orders.ledger().filter(({ orderId }) => orderId === 7);

    await page.getByRole("link", { name: "The teapot in order 7" }).click();
    await textOf(region("Needs approval: refund")).toContain('"cents": 6400');
    expect(refunds()).toEqual([]);
    await button("Approve").click();
    await textOf(region("Conversation")).toContain("I have refunded $64.00 on order 7.");
    await textOf(status).toBe("completed");
    expect(refunds()).toMatchObject([{ cents: 6400 }]);
    orders.close();

    await visit("checkout-outage");
    await textOf(region("Conversation")).toContain("Another took over");
    await textOf(region("Conversation")).toMatch(/Task for log-reader.*search_logs.*Context compacted/s);

    await page.keyboard.press("s");
    await page.getByRole("link", { name: "Wait until" }).click();
    await textOf(page.locator(".notice")).toContain("Stopped: loop detected");

    await page.keyboard.press("s");
    await page.getByRole("link", { name: "The tests fail" }).click();
    await textOf(page.locator(".note")).toContain("The task is not complete until");

    await page.keyboard.press("s");
    await page.getByRole("link", { name: "Release" }).click();
    await button("Approve").click();
    await textOf(region("Plan").locator(".legend")).toBe("7 ok");

    await page.keyboard.press("i");
    await textOf(region("Needs approval: pay_supplier")).toMatch(/for the role finance.*Expires in 2 d/);
    await page.keyboard.press("h");
    for (const word of ["completed", "missed"]) await textOf(region("Past times")).toContain(word);
    await page.keyboard.press("c");
    await expect.poll(() => page.locator(".chart .day:has(.part)").count()).toBeGreaterThan(20);

    demo.kill();
    await exited;
    expect(scratch()).toEqual([]);
  },
);

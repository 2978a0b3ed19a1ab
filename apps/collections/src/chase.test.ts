import { once } from "node:events";
import { memoryStore, Runner } from "@nonoka/runtime";
import { scriptedModel, testClock } from "@nonoka/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { Books } from "./books.js";
import { chase } from "./chase.js";
import { audit } from "./demo/audit.js";
import { script } from "./demo/script.js";
import { mornings } from "./mornings.js";
import { webhookServer } from "./webhook.js";

/** One overdue invoice, whose reminders have just gone out. */
async function reminded() {
  const books = new Books(":memory:");
  books.db.exec("INSERT INTO invoices VALUES (1, 'Acme Anvils', 64000, '2031-03-01')");
  const clock = testClock("2031-03-03T07:00+01:00");
  const runner = new Runner({ checkpoint: memoryStore(), providers: [scriptedModel(script)], clock });
  const worker = runner.work({ workflows: [chase], schedules: [mornings(chase)], deps: () => books, everyMs: false });
  const server = webhookServer(runner, books).listen(0, "127.0.0.1");
  onTestFinished(async () => {
    server.close();
    await runner.close();
    books.db.close();
  });
  await once(server, "listening");

  const session = () => runner.getSession("invoice-1");
  async function advance(duration) {
    clock.advance(duration);
    await worker.idle();
  }
  async function post(body) {
    const { status } = await fetch(`http://127.0.0.1:${server.address().port}`, { method: "POST", body });
    await worker.idle();
    return status;
  }
  const pay = (id, cents, invoiceId = 1) => post(JSON.stringify({ id, invoiceId, cents }));
  async function decide(type) {
    const [{ id }] = (await session()).pending;
    return runner.resume(chase, "invoice-1", { decisions: { [id]: { type } }, deps: books });
  }
  const rows = (table) => books.db.prepare(`SELECT * FROM ${table}`).all();

  await advance("1h");
  return { books, runner, session, advance, post, pay, decide, rows };
}

it("waits until the parts of a payment add up, and counts a duplicate once", async () => {
  const { pay, session } = await reminded();

  await pay("evt_1", 32_000);
  await pay("evt_1", 32_000);
  expect(await session()).toMatchObject({ status: "waiting" });

  await pay("evt_2", 32_000);
  expect(await session()).toMatchObject({ status: "completed", output: "paid" });
});

it("refuses a webhook that is not a payment of one of its invoices", async () => {
  const { post, pay, rows } = await reminded();

  expect([await post("{"), await pay("evt_1", -5), await pay("evt_2", 100, 99)]).toEqual([400, 400, 404]);
  expect(rows("payments")).toEqual([]);
});

it("places no hold when the manager says no", async () => {
  const { advance, decide, rows } = await reminded();
  await advance("3d");

  expect(await decide("reject")).toMatchObject({ data: "approval refused" });
  expect(rows("holds")).toEqual([]);
});

it("neither refers nor keeps on hold a customer who paid while the manager was thinking", async () => {
  const { advance, pay, decide, rows } = await reminded();
  await advance("3d");
  await pay("evt_1", 64_000);

  expect(await decide("approve")).toMatchObject({ status: "failed", final: true });
  expect([rows("holds"), rows("referrals")]).toMatchObject([[{ released: 1 }], []]);
});

it("fails the demo's audit with books that the week would not have left", async () => {
  const { books, runner } = await reminded();
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());

  expect(await audit(books, runner)).toBe(false);
});

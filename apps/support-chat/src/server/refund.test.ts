import { memoryStore, Runner } from "@nonoka/runtime";
import { crashable, crashTest } from "@nonoka/testing";
import { expect, it } from "vitest";
import { refund } from "./refund.js";
import { openShop, ordersOf } from "./shop.js";

function setUp() {
  const shop = openShop(":memory:");
  const ledger = () => shop.prepare("SELECT orderId, cents FROM ledger").all();
  return { deps: ordersOf(shop, "tea", "ann"), ledger };
}

it.each([
  ["another customer's order", 1060, 100, "You have no order #1060."],
  ["another tenant's order", 2210, 100, "You have no order #2210."],
  ["more than the order cost", 1042, 6401, "has $64.00 left"],
])("refuses %s before a manager is asked", async (_, orderId, cents, message) => {
  const { deps } = setUp();
  const result = await new Runner({ checkpoint: memoryStore() }).runWorkflow(refund, { orderId, cents }, { deps });
  expect(result).toMatchObject({ status: "failed", termination: { message: expect.stringContaining(message) } });
});

it("pays only the first of two approved refunds that together exceed the cost", async () => {
  const { deps, ledger } = setUp();
  const runner = new Runner({ checkpoint: memoryStore() });
  const ask = () => runner.runWorkflow(refund, { orderId: 1042, cents: 4000 }, { deps });
  for (const { sessionId, pending } of [await ask(), await ask()])
    await runner.resume(refund, sessionId, { deps, decisions: { [pending[0].id]: { type: "approve" } } });
  expect(ledger()).toEqual([{ orderId: 1042, cents: 4000 }]);
});

it("pays once wherever it crashes", async () => {
  const { inDoubt } = await crashTest(() => {
    const { deps, ledger } = setUp();
    return { workflow: refund, input: { orderId: 1042, cents: 1000 }, deps: crashable(deps), effects: ledger };
  });
  expect(inDoubt).toEqual([]);
});

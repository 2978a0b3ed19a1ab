import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineAgent } from "@nonoka/core";
import { crashTest, scriptedModel } from "@nonoka/testing";
import { afterAll, expect, it } from "vitest";
import { COMPLAINT, lookUpOrder, openOrders, refund, script } from "./index.js";

const scratch = mkdtempSync(join(tmpdir(), "support-desk-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const desk = (tools) => () => {
  const orders = openOrders({ path: join(scratch, `${crypto.randomUUID()}.db`) });
  return {
    agent: defineAgent({ name: "support", model: "scripted/support", tools }),
    providers: [scriptedModel(script)],
    prompt: COMPLAINT,
    deps: orders,
    effects: () => orders.ledger().map(({ orderId, cents }) => ({ orderId, cents })),
    close: orders.close,
  };
};

it("pays once wherever it crashes, and needs nobody to sort it out", async () => {
  expect(await crashTest(desk([lookUpOrder, refund]))).toEqual({ crashPoints: 16, inDoubt: [] });
});

it("would pay twice if its refund were marked idempotent", async () => {
  const mislabelled = { ...refund, execution: { idempotent: true } };

  await expect(crashTest(desk([lookUpOrder, mislabelled]))).rejects.toThrow(
    /before saving the result of refund.*\n.*happened twice, and once with no crash: \{"cents":6400,"orderId":7\}/,
  );
});

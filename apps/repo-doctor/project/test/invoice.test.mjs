import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/invoice.mjs";

test("counts each line's quantity", () => {
  assert.equal(total([{ cents: 250, quantity: 2 }]), 500);
});

test("rounds a discount to whole cents", () => {
  assert.equal(total([{ cents: 999, quantity: 1 }], 10), 899);
});

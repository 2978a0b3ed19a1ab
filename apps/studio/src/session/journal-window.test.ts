import { expect, it } from "vitest";
import { JournalWindow } from "./journal-window.js";

it("cuts a live window back once its records are large, however few they are", () => {
  const text = "x".repeat(1_000_000);
  let window = new JournalWindow([]);
  for (let seq = 0; seq < 100; seq++) {
    window.add({ type: "model_briefed", seq, at: 0, digest: text });
    window = window.bounded();
    expect(window.records.length).toBeLessThan(18);
  }
  expect(window.to).toBe(100);
});

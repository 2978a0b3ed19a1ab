import { workflow } from "@nonoka/core";
import { crashTest } from "@nonoka/testing";
import { expect, it, onTestFinished } from "vitest";
import { Books } from "./books.js";
import { escalate } from "./escalate.js";

it.each([
  ["is referred", 64_000, 0],
  ["is too small, so that the hold is undone", 500, 1],
])("places one hold, wherever it crashes, for a debt that %s", async (_, cents, released) => {
  await crashTest(() => {
    const books = new Books(":memory:");
    onTestFinished(() => void books.db.close());
    books.db.prepare("INSERT INTO invoices VALUES (1, 'Acme Anvils', ?, '2031-03-01')").run(cents);
    const holds = () => books.db.prepare("SELECT invoiceId, released FROM holds").all();
    return {
      workflow: workflow({ name: "escalate", run: (w) => escalate(w, books.invoice(1)) }),
      deps: books,
      effects: holds,
      verify: () => expect(holds()).toEqual([{ invoiceId: 1, released }]),
    };
  });
});

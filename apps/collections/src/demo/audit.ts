import { isDeepStrictEqual } from "node:util";
import type { Runner } from "@nonoka/runtime";
import type { Books } from "../books.js";
import { sessionOf } from "../invoice.js";

const COLUMNS = ["invoice", "emails", "sms", "payments", "notices", "holds", "released", "referrals", "chase"];
const EXPECTED = [
  [1, 1, 0, 1, 0, 0, 0, 0, "paid"],
  [2, 1, 0, 0, 1, 1, 0, 1, "referred"],
  [3, 1, 0, 0, 1, 0, 0, 0, "approval expired"],
  [4, 1, 0, 0, 1, 1, 1, 0, "failed"],
  [5, 1, 0, 1, 0, 0, 0, 0, "paid"],
  [6, 1, 1, 1, 0, 0, 0, 0, "paid"],
  [7, 0, 0, 0, 0, 0, 0, 0, "none"],
];

const COUNTS = `SELECT id,
  (SELECT count(*) FROM messages WHERE invoiceId = i.id AND channel = 'email'),
  (SELECT count(*) FROM messages WHERE invoiceId = i.id AND channel = 'sms'),
  (SELECT count(*) FROM payments WHERE invoiceId = i.id),
  (SELECT count(*) FROM notices WHERE sessionId = 'invoice-' || i.id),
  (SELECT count(*) FROM holds WHERE invoiceId = i.id),
  (SELECT count(*) FROM holds WHERE invoiceId = i.id AND released),
  (SELECT count(*) FROM referrals WHERE invoiceId = i.id)
  FROM invoices i WHERE id = ?`;

/** Prints what the two databases hold, and says whether that is what the week should have left. */
export async function audit(books: Books, runner: Runner): Promise<boolean> {
  const counts = books.db.prepare<[number], unknown[]>(COUNTS).raw();
  let isRight = true;
  print(COLUMNS);
  for (const expected of EXPECTED) {
    const id = Number(expected[0]);
    const session = await runner.getSession(sessionOf(id));
    const found = [...(counts.get(id) ?? []), session?.output ?? session?.status ?? "none"];
    print(found);
    if (isDeepStrictEqual(found, expected)) continue;
    print([...expected, "<- expected"]);
    isRight = false;
  }
  return isRight;
}

function print(cells: unknown[]): void {
  console.log(`  ${cells.map((cell) => String(cell).padEnd(10)).join("")}`.trimEnd());
}

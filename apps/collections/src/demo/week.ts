import type { Company } from "./company.js";

const INVOICES = `INSERT INTO invoices VALUES
  (1, 'Acme Anvils',      64000, '2031-03-21'),
  (2, 'Bogus Boats',     250000, '2031-03-21'),
  (3, 'Canary Cables',    98000, '2031-03-22'),
  (4, 'Dummy Dumplings',   4500, '2031-03-23'),
  (5, 'Example Exports',  31000, '2031-03-24'),
  (6, 'Fictive Ferries',  72000, '2031-03-27'),
  (7, 'Generic Gears',    15000, '2031-04-15')`;

export const START = "2031-03-23T18:00+01:00";

/** What happens to the company, hour by hour. What the workflows do about it is up to them. */
export async function playWeek(company: Company): Promise<void> {
  company.books.db.exec(INVOICES);
  await company.open();

  // Monday: the bank delivers one webhook twice.
  await company.at("2031-03-24T08:00+01:00");
  await company.at("2031-03-24T14:00+01:00");
  await company.pay({ id: "evt_1", invoiceId: 1, cents: 64_000 });
  await company.pay({ id: "evt_1", invoiceId: 1, cents: 64_000 });

  // Tuesday: the worker dies in an email, and the payment comes before the run has begun to wait for it.
  await company.at("2031-03-25T08:00+01:00", { dieInTool: true });
  await company.at("2031-03-25T08:05+01:00");
  await company.pay({ id: "evt_2", invoiceId: 5, cents: 31_000 });
  await company.startWorker();

  // Wednesday: the code changes under three waiting runs.
  await company.at("2031-03-26T08:00+01:00");
  await company.at("2031-03-26T11:00+01:00");
  if (await company.deploy("careless")) throw new Error("The careless release should have been refused.");
  await company.deploy("patched");

  // Thursday: three days have passed, and the manager is asked about three invoices.
  await company.at("2031-03-27T08:00+01:00");
  await company.at("2031-03-27T10:00+01:00");
  await company.approve(2);

  // Friday: a new chase takes the new code, and the agency refuses a debt.
  await company.at("2031-03-28T08:00+01:00");
  await company.at("2031-03-28T09:00+01:00");
  await company.approve(4);

  // Saturday: nobody has answered for invoice 3.
  await company.at("2031-03-29T08:00+01:00");

  // Sunday: the clocks have gone forward, and the schedule still runs at eight in Oslo.
  await company.at("2031-03-30T08:00+02:00");
  await company.at("2031-03-30T12:00+02:00");
  await company.pay({ id: "evt_3", invoiceId: 6, cents: 72_000 });
}

import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { RefusedError } from "@nonoka/core";
import Database from "better-sqlite3";
import { dollars } from "../money.js";

export type Order = { id: number; item: string; cents: number; refunded: number; address: string; due: string | null };

/** One customer's orders. Tools get nothing else, so no prompt can reach another's. */
export interface Orders {
  list(): Order[];
  /** Throws a `RefusedError` unless this much of the order is left to refund. */
  checkRefund(orderId: number, cents: number): Order;
  /** Pays once for each key. */
  pay(orderId: number, cents: number, key: string): void;
  redirect(orderId: number, address: string): void;
}

const SETUP = `
  CREATE TABLE IF NOT EXISTS ledger (key TEXT PRIMARY KEY, orderId INTEGER, cents INTEGER);
  CREATE TABLE IF NOT EXISTS orders
    (id INTEGER PRIMARY KEY, tenant TEXT, owner TEXT, item TEXT, cents INTEGER, address TEXT, due TEXT);
  INSERT OR IGNORE INTO orders VALUES
    (1042, 'tea', 'ann', 'Cast-iron teapot', 6400, '4 Elm Row', NULL),
    (1057, 'tea', 'ann', 'Sencha sampler', 2800, '4 Elm Row', strftime('%FT14:00Z', 'now', '+2 days')),
    (1060, 'tea', 'zoe', 'Copper kettle', 8500, '31 Kiln Yard', NULL),
    (2210, 'cycles', 'ben', 'Leather saddle', 11900, '9 Quay Street', NULL),
    (2231, 'cycles', 'ben', 'Brass bell', 1800, '9 Quay Street', strftime('%FT10:00Z', 'now', '+3 days'));
`;

export function openShop(path: string): Database.Database {
  mkdirSync(dirname(path), { recursive: true });
  return new Database(path).exec(SETUP);
}

export function ordersOf(db: Database.Database, tenant: string | undefined, owner: string | undefined): Orders {
  const own = db.prepare<unknown[], Order>(`
    SELECT id, item, cents, address, due, (SELECT total(cents) FROM ledger WHERE orderId = id) AS refunded
    FROM orders WHERE tenant = ? AND owner = ?`);

  function find(orderId: number): Order {
    const order = own.all(tenant, owner).find(({ id }) => id === orderId);
    if (!order) throw new RefusedError(`You have no order #${orderId}.`);
    return order;
  }

  function checkRefund(orderId: number, cents: number): Order {
    const order = find(orderId);
    const left = order.cents - order.refunded;
    if (cents > left) throw new RefusedError(`Order #${orderId} has ${dollars(left)} left to refund.`);
    return order;
  }

  return {
    list: () => own.all(tenant, owner),
    checkRefund,
    pay: db.transaction((orderId: number, cents: number, key: string): void => {
      if (db.prepare("SELECT 1 FROM ledger WHERE key = ?").get(key)) return;
      // Again, since another refund may have been paid while this one waited.
      checkRefund(orderId, cents);
      db.prepare("INSERT INTO ledger VALUES (?, ?, ?)").run(key, orderId, cents);
    }).immediate,
    redirect(orderId, address) {
      if (!find(orderId).due) throw new RefusedError(`Order #${orderId} has been delivered.`);
      db.prepare("UPDATE orders SET address = ? WHERE id = ?").run(address, orderId);
    },
  };
}

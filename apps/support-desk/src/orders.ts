import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";

export type Item = { name: string; cents: number };
export type Order = { id: number; customer: string; items: Item[]; refundedCents: number };
export type Refund = { id: number; orderId: number; cents: number; key: string };

export interface Orders {
  find(orderId: number): Order | undefined;
  /** Pays each time that it is asked, as many real systems do. `key` is only written down. */
  pay(orderId: number, cents: number, key: string): Refund;
  ledger(): Refund[];
  close(): void;
}

const SETUP = `
  CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, customer TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS items (orderId INTEGER, name TEXT, cents INTEGER NOT NULL, PRIMARY KEY (orderId, name));
  CREATE TABLE IF NOT EXISTS ledger (id INTEGER PRIMARY KEY, orderId INTEGER, cents INTEGER, key TEXT NOT NULL);
  INSERT OR IGNORE INTO orders VALUES (7, 'Ada'), (8, 'Noor'), (9, 'Kenji');
  INSERT OR IGNORE INTO items VALUES
    (7, 'teapot', 6400), (7, 'kettle', 8500), (8, 'mug', 1200), (8, 'tray', 3000), (9, 'grinder', 12900), (9, 'scale', 13500);
`;

/** The shop's database, with sample orders. A relative path starts at this app's folder. */
export function openOrders({ path }: { path: string }): Orders {
  const file = resolve(fileURLToPath(new URL("..", import.meta.url)), path);
  mkdirSync(dirname(file), { recursive: true });
  const db = new Database(file).exec(SETUP);
  const order = db.prepare<[number], Omit<Order, "items">>(
    "SELECT id, customer, (SELECT total(cents) FROM ledger WHERE orderId = orders.id) AS refundedCents FROM orders WHERE id = ?",
  );
  const items = db.prepare<[number], Item>("SELECT name, cents FROM items WHERE orderId = ? ORDER BY rowid");
  const payment = db.prepare("INSERT INTO ledger (orderId, cents, key) VALUES (?, ?, ?) RETURNING *");
  return {
    find(orderId) {
      const found = order.get(orderId);
      return found && { ...found, items: items.all(orderId) };
    },
    pay: (orderId, cents, key) => payment.get(orderId, cents, key) as Refund,
    ledger: () => db.prepare<[], Refund>("SELECT * FROM ledger ORDER BY id").all(),
    close: () => void db.close(),
  };
}

export function dollars(cents: number): string {
  return `$${(cents / 100).toFixed(2)}`;
}

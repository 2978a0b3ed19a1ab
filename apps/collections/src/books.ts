import Database from "better-sqlite3";
import type { Invoice } from "./invoice.js";

export type Payment = { id: string; invoiceId: number; cents: number };
export type Message = { invoiceId: number; channel: "email" | "sms"; text: string };

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS invoices (id INTEGER PRIMARY KEY, customer TEXT, cents INTEGER, dueOn TEXT);
  CREATE TABLE IF NOT EXISTS payments (id TEXT PRIMARY KEY, invoiceId INTEGER REFERENCES invoices, cents INTEGER);
  CREATE TABLE IF NOT EXISTS messages (invoiceId INTEGER, channel TEXT, text TEXT, key TEXT);
  CREATE TABLE IF NOT EXISTS holds (id INTEGER PRIMARY KEY, invoiceId INTEGER, released INTEGER DEFAULT 0);
  CREATE TABLE IF NOT EXISTS referrals (invoiceId INTEGER PRIMARY KEY);
  CREATE TABLE IF NOT EXISTS notices (sessionId TEXT, pendingId TEXT, PRIMARY KEY (sessionId, pendingId));
  CREATE VIEW IF NOT EXISTS unpaid AS
    SELECT * FROM invoices WHERE cents > (SELECT total(cents) FROM payments WHERE invoiceId = invoices.id);
`;

/** The company's own database. Nonoka keeps its sessions in another. */
export class Books {
  readonly db: Database.Database;

  constructor(path: string) {
    this.db = new Database(path);
    this.db.pragma("journal_mode = WAL");
    this.db.exec(SCHEMA);
  }

  invoice(id: number): Invoice | undefined {
    return this.db.prepare<[number], Invoice>("SELECT * FROM invoices WHERE id = ?").get(id);
  }

  overdue(today: string): Invoice[] {
    return this.db.prepare<[string], Invoice>("SELECT * FROM unpaid WHERE dueOn < ? ORDER BY id").all(today);
  }

  isUnpaid(invoiceId: number): boolean {
    return this.db.prepare("SELECT 1 FROM unpaid WHERE id = ?").get(invoiceId) !== undefined;
  }

  addPayment(payment: Payment): void {
    this.db.prepare("INSERT OR IGNORE INTO payments VALUES (@id, @invoiceId, @cents)").run(payment);
  }

  /** Stands in for a mail server, which sends each time that it is asked. `key` is only written down. */
  send(message: Message, key: string): void {
    this.db.prepare("INSERT INTO messages VALUES (@invoiceId, @channel, @text, @key)").run({ ...message, key });
  }

  wasSent(key: string): boolean {
    return this.db.prepare("SELECT 1 FROM messages WHERE key = ?").get(key) !== undefined;
  }

  refer(invoiceId: number): void {
    this.db.prepare("INSERT OR IGNORE INTO referrals VALUES (?)").run(invoiceId);
  }

  /** Puts a pending call in the manager's inbox, and says whether it is new there. */
  addNotice(sessionId: string, pendingId: string): boolean {
    return this.db.prepare("INSERT OR IGNORE INTO notices VALUES (?, ?)").run(sessionId, pendingId).changes > 0;
  }
}

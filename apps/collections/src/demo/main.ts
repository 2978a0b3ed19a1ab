import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { audit } from "./audit.js";
import { Company } from "./company.js";
import { playWeek, START } from "./week.js";

console.log("Collections: a week of chasing invoices, with a kill and a deploy on the way.\n");
console.log("Model: scripted, not a real one.");
console.log("Store: SQLite, in a scratch folder.");
console.log("Clock: moved by the demo, and shown in Oslo's time.\n\nThe evening before");

const folder = mkdtempSync(join(tmpdir(), "nonoka-collections-"));
const company = new Company(folder, START);
try {
  await playWeek(company);
  console.log("\nThe databases");
  const isRight = await audit(company.books, company.runner);
  console.log(isRight ? "\nEvery row is as expected." : "\nThe databases are wrong.");
  process.exitCode = isRight ? 0 : 1;
} finally {
  await company.close();
  rmSync(folder, { recursive: true, force: true });
}

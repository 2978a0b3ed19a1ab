// Makes one attempt under a key, and kills itself inside the transaction or just after it.
import Sqlite from "better-sqlite3";
import { transactionalTool } from "../dist/index.js";

const [path, idempotencyKey, dieAt] = process.argv.slice(2);
const reach = (point) => point === dieAt && process.kill(process.pid, "SIGKILL");
const pay = transactionalTool({
  db: new Sqlite(path, { timeout: 30_000 }),
  name: "pay",
  description: "",
  run(_, { tx }) {
    tx.prepare("INSERT INTO ledger VALUES ('child')").run();
    reach("inside");
    return "child";
  },
});
await pay.invoke({}, { idempotencyKey, signal: new AbortController().signal });
reach("after");

// Makes one attempt under a key, and says when it is in the transaction, or past it. Then it waits for its fate.
import { once } from "node:events";
import { transactionalTool } from "../dist/index.js";

const [url, idempotencyKey, stopAt] = process.argv.slice(2);
async function reach(point) {
  if (point !== stopAt) return;
  process.send(point);
  await once(process, "message");
}
const pay = transactionalTool({
  url,
  name: "pay",
  description: "",
  frozenAfterMs: 1000,
  async run(_, { tx }) {
    await tx.query("INSERT INTO ledger VALUES ('child')");
    await reach("inside");
    return "child";
  },
});
const ctx = { idempotencyKey, signal: new AbortController().signal, progress() {} };
const result = await pay.invoke({}, ctx).catch((error) => error.code);
await reach("after");
process.send(result);

import { receipt, type Tool } from "@nonoka/core";
import * as postgres from "@nonoka/store-postgres";
import * as sqlite from "@nonoka/store-sqlite";
import { z } from "zod";
import { exactly } from "./exactly.js";

type Shop = { db: sqlite.PruneOptions["db"] };
declare const shop: Shop;
const refund = { name: "refund", description: "", parameters: z.object({ cents: z.number().default(1) }) };
type Input = { cents?: number | undefined };

// Arguments, result and deps are inferred as by tool().
const onPostgres = postgres.transactionalTool({
  ...refund,
  url: "",
  needsApproval: ({ cents }) => cents > 5000,
  async run(args, ctx: postgres.TransactionContext<Shop>) {
    exactly<{ cents: number }>()(args);
    // @ts-expect-error: another tool's effect could not be rolled back
    ctx.callTool;
    return receipt({ result: (await ctx.tx.query<{ id: number }>("")).rows });
  },
});
exactly<Tool<Input, { id: number }[], Shop>>()(onPostgres);

const onSqlite = sqlite.transactionalTool({
  ...refund,
  db: (deps: Shop) => deps.db,
  run({ cents }, { tx, deps }) {
    exactly<Shop>()(deps);
    return tx.prepare("").run(cents).changes;
  },
});
exactly<Tool<Input, number, Shop>>()(onSqlite);

sqlite.transactionalTool({ ...refund, db: shop.db, run: (_, { tx }) => tx.prepare("").get() });
// @ts-expect-error: other work would join the transaction
sqlite.transactionalTool({ ...refund, db: shop.db, run: async () => 1 });
// @ts-expect-error: it needs no recover
postgres.transactionalTool({ ...refund, url: "", run: () => 1, recover: () => ({ outcome: "unknown" }) });
// @ts-expect-error: it needs a url or a pool
postgres.transactionalTool({ ...refund, run: () => 1 });

// No framework: a loop, a zod parse and, optionally, two one-row transactions per turn.
import { PROMPT, TOOL } from "../workload.js";

export async function create({ model, execute, dbPath, options }) {
  let db, insert;
  if (dbPath) {
    const { default: Database } = await import("better-sqlite3");
    db = new Database(dbPath);
    db.pragma("journal_mode = WAL");
    db.pragma(`synchronous = ${options.synchronous}`);
    db.exec("CREATE TABLE events (session TEXT, seq INTEGER, body TEXT, PRIMARY KEY (session, seq))");
    insert = db.prepare("INSERT INTO events VALUES (?, ?, ?)");
  }
  return {
    async run(id) {
      const messages = [];
      let seq = 0;
      const log = (event) => insert?.run(id, seq++, JSON.stringify(event));
      const append = (message) => {
        messages.push(message);
        log(message);
      };
      append({ role: "user", content: PROMPT });
      for (;;) {
        const last = messages.at(-1);
        const reply = await model(
          last.role === "tool" ? last.content : undefined,
          () => messages.filter((m) => m.role === "tool").length,
        );
        append({ role: "assistant", ...reply });
        if (reply.text) return reply.text;
        for (const call of reply.calls) {
          const args = TOOL.schema.parse(JSON.parse(call.json));
          append({ role: "tool", id: call.id, content: await execute(args) });
        }
      }
    },
    synchronous: () => db.pragma("synchronous", { simple: true }),
  };
}

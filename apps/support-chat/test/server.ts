import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { onTestFinished } from "vitest";

const MAIN = join(import.meta.dirname, "../dist/server/main.js");
const HOLD_MODEL = new URL("hold-model.mjs", import.meta.url).href;

/** The built server, as a child process with a folder of its own. */
export async function startServer() {
  const data = mkdtempSync(join(tmpdir(), "nonoka-chat-"));
  const HOLD_FILE = join(data, "hold");
  let kill = async () => {};
  onTestFinished(async () => {
    await kill();
    rmSync(data, { recursive: true, force: true });
  });

  async function start(port: string) {
    const args = ["--import", HOLD_MODEL, MAIN, "--data", data, "--port", port];
    const child = spawn(process.execPath, args, {
      env: { ...process.env, HOLD_FILE },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(child, "exit");
    kill = async () => {
      child.kill("SIGKILL");
      await exited;
    };
    const [output] = await Promise.race([once(child.stdout, "data"), exited]);
    const url = /http:[^,]+/.exec(output)?.[0];
    if (!url) throw new Error("The server did not start.");
    return url;
  }

  function query(sql: string) {
    const db = new Database(join(data, "shop.db"), { readonly: true });
    const rows = db.prepare(sql).all();
    db.close();
    return rows;
  }

  const url = await start("0");
  return {
    url,
    query,
    ledger: () => query("SELECT orderId, cents FROM ledger"),
    kill: () => kill(),
    restart: () => start(new URL(url).port),
    holdModel: () => writeFileSync(HOLD_FILE, ""),
    releaseModel: () => rmSync(HOLD_FILE),
  };
}

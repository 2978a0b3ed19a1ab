import { execFileSync, spawnSync } from "node:child_process";
import { on, once } from "node:events";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, type TestContext } from "vitest";
import { journal, start } from "../../../testing/src/conformance/store-fixtures.js";
import { CHILD, newPath, openStore, startChild } from "../../test/files.js";

/** Runs a scenario with the database on a disk of its own. */
function onSmallDisk(scenario: string, skip: TestContext["skip"], megabytes = 2): unknown {
  const mount = `mount -t tmpfs -o size=${megabytes}m tmpfs "$0" && exec "$@"`;
  const path = newPath();
  const run = (...command: string[]) =>
    spawnSync("unshare", ["-rm", "sh", "-c", mount, dirname(path), ...command], { encoding: "utf8" });
  skip(run("true").status !== 0, "This system does not let a process mount a private tmpfs.");
  const { stdout, stderr } = run(process.execPath, CHILD, scenario, path);
  return stdout ? JSON.parse(stdout) : stderr;
}

describe("sqliteStore across processes", () => {
  it("lets eight processes create one file at once, and never gives two of them one session", async () => {
    const path = join(dirname(newPath()), "new", "folder", "sessions.db");
    const names = [..."abcdefgh"];
    const children = names.map((name) => startChild("compete", path, name));
    await Promise.all(children.map((child) => once(child, "message")));
    for (const child of children) child.send("go");
    expect(await Promise.all(children.map((child) => once(child, "exit")))).toEqual(names.map(() => [0, null]));

    const store = openStore({ path });
    const shared = await journal(store, "shared");
    for (const name of names) {
      const written = Array.from({ length: 25 }, (_, turn) => `${name} ${turn}`);
      expect(await journal(store, name)).toEqual(written);
      expect(shared.filter((record) => record.startsWith(name))).toEqual(written);
    }
  });

  it("keeps every acknowledged append, and no half of one, through kill -9", async () => {
    const path = newPath();
    const child = startChild("endless", path);
    for await (const [length] of on(child, "message")) if (length >= 500) break;
    child.kill("SIGKILL");
    await once(child, "exit");

    const records = await journal(openStore({ path }), "s");
    expect(records.length).toBeGreaterThanOrEqual(500);
    expect(records.length % 2).toBe(0);
    expect(records).toEqual(records.map((_, seq) => `${seq}`));
  });

  it.each([
    ["file", 0o444, 0o777],
    ["folder", 0o666, 0o555],
  ])("refuses a read-only %s, and leaves it as it was", async (_, fileMode, folderMode) => {
    const path = newPath();
    const store = openStore({ path });
    await start(store, "s");
    await store.close();
    const before = readFileSync(path);
    chmodSync(path, fileMode);
    chmodSync(dirname(path), folderMode);
    const output = execFileSync(process.execPath, [CHILD, "unprivileged", path], { encoding: "utf8" });
    chmodSync(dirname(path), 0o700);

    expect(JSON.parse(output)).toBe("store_read_only");
    expect(readFileSync(path).equals(before)).toBe(true);
    expect(readdirSync(dirname(path))).toEqual(["sessions.db"]);
  });

  it("refuses only the write that a full disk has no room for, and takes it later", ({ skip }) => {
    expect(onSmallDisk("fill", skip)).toEqual({
      whenFull: ["store_full", "ok"],
      kept: [[], ["first"]],
      withRoom: "ok",
    });
  });

  it("deletes and erases on a disk with no free space, a session larger than the log included", ({ skip }) => {
    expect(onSmallDisk("deleteWhenFull", skip)).toEqual({ isDeleted: true, hasText: false, afterwards: "ok" });
  });

  it("stops growing in time to delete, and then takes new sessions again", ({ skip }) => {
    expect(onSmallDisk("outgrow", skip, 12)).toEqual({ refusal: "store_full", afterwards: "ok" });
  });

  it("syncs the disk once for the writes that ask for it, and never for the others", ({ skip }) => {
    skip(spawnSync("strace", ["true"]).status !== 0, "strace is not available.");
    const traced = ["-e", "trace=fsync,fdatasync", process.execPath, CHILD, "steps", newPath()];
    const steps = spawnSync("strace", traced, { encoding: "utf8" }).stderr.split("step ").slice(1, -1);

    expect(Object.fromEntries(steps.map((text) => [text.split("\n")[0], text.split("sync(").length - 1]))).toEqual({
      plain: 0,
      synced: 1,
      plainAgain: 0,
      together: 1,
      post: 1,
    });
  });
});

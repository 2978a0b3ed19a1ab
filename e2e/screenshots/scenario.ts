import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type ClientRequest, get } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const [SCREENSHOTS, BYTES, CLIENTS, HEAP_MB] = [100, 5_000_000, 100, 256];

type Step = (name: string, work: () => Promise<void>) => Promise<void>;

/** Does all that can be done to a session of 100 screenshots of 5 MB, through a server with a 256 MB heap. */
export async function useScreenshotSession(store: object, step: Step = (_, work) => work()): Promise<void> {
  const args = [`--max-old-space-size=${HEAP_MB}`, join(import.meta.dirname, "server.mjs")];
  const child = spawn(process.execPath, [...args, JSON.stringify([store, SCREENSHOTS, BYTES])], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const closed = once(child, "close");
  // It logs each stalled client that it cuts off.
  const logged = text(child.stderr);
  const stalled: ClientRequest[] = [];
  try {
    const [url] = await Promise.race([once(createInterface(child.stdout), "line"), closed]);
    await useServer(url, stalled, step);
  } catch (cause) {
    child.kill("SIGKILL");
    throw new Error(`The server's log ends with: ${(await logged).slice(-3000)}`, { cause });
  } finally {
    for (const request of stalled) request.destroy();
    child.kill("SIGKILL");
    await closed;
  }
}

async function useServer(url: string, stalled: ClientRequest[], step: Step): Promise<void> {
  async function ask(who: string, path: string, body?: object, method = body ? "POST" : "GET") {
    const response = await fetch(url + path, { method, headers: { who }, body: JSON.stringify(body) });
    assert.ok(response.ok, `${path} gave ${response.status}.`);
    return response.status === 204 ? undefined : response.json();
  }

  /** Clients that take the headers, and then read nothing. */
  async function stall(who: string, pathOf: (client: number) => string): Promise<void> {
    const opened = Array.from({ length: CLIENTS }, async (_, client) => {
      const request = get(url + pathOf(client), { headers: { who }, agent: false }).on("error", () => {});
      stalled.push(request);
      const [response] = await once(request, "response");
      response.on("error", () => {});
      assert.equal(response.statusCode, 200);
    });
    await Promise.all(opened);
  }

  const { sessionId } = await ask("ann", "/agents/browser/runs", { prompt: "Look" });
  const path = `/sessions/${sessionId}`;
  let mediaIds: string[] = [];

  await step("Run, followed by 100 stalled clients", async () => {
    await stall("watcher", () => `${path}/events?until=never`);
    const events = await (await fetch(`${url}${path}/events`, { headers: { who: "ann" } })).text();
    assert.match(events, /run_paused/);
  });
  await step("List, and read as messages, records and a trace", async () => {
    assert.equal((await ask("ann", "/sessions")).sessions[0].status, "paused");
    for (const who of ["ann", "mo"]) {
      const { messages } = await ask(who, `${path}?messages=true`);
      mediaIds = messages.flatMap(({ role, content }) => (role === "tool" ? content[1].stored.id : []));
      assert.equal(new Set(mediaIds).size, SCREENSHOTS);
    }
    assert.equal((await ask("mo", `${path}/records?before=end`)).records.at(-1).type, "run_paused");
    const { spans } = await ask("mo", `${path}/trace`);
    assert.equal(spans.filter(({ name }) => name === "screenshot").length, SCREENSHOTS);
  });
  await step("Download ten screenshots, beside 100 stalled downloads", async () => {
    await stall("downloader", (client) => `${path}/media/${mediaIds[client]}`);
    for (const id of mediaIds.filter((_, index) => index % 10 === 9)) {
      const response = await fetch(`${url}${path}/media/${id}`, { headers: { who: "ann" } });
      assert.equal((await response.arrayBuffer()).byteLength, BYTES);
    }
  });
  await step("Stall 100 clients on a prompt of 9 MB", async () => {
    const other = await ask("ann", "/agents/browser/runs", { prompt: "word ".repeat(1_800_000), wait: true });
    await stall("reader", () => `/sessions/${other.sessionId}/events`);
    await Promise.all(Array.from({ length: 20 }, () => ask("ann", `/sessions/${other.sessionId}`)));
    await ask("mo", `/sessions/${other.sessionId}`, undefined, "DELETE");
  });
  await step("Approve, then cancel", async () => {
    const [{ id }] = (await ask("mo", path)).pending;
    const { status } = await ask("mo", `${path}/resume`, { decisions: { [id]: { type: "approve" } }, wait: true });
    assert.deepEqual([status, (await ask("ann", `${path}/cancel`, {})).status], ["paused", "cancelled"]);
  });
  await step("Delete", async () => {
    await ask("mo", path, undefined, "DELETE");
    assert.deepEqual((await ask("mo", "/sessions")).sessions, []);
  });
}

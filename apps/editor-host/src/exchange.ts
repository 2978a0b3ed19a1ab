import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

// The host imports nothing from Nonoka. These are the parts of the protocol that it reads.
export interface Pending {
  id: string;
  tool: string;
  args: Record<string, string>;
}

export interface Event {
  type: string;
  decisions?: { feedback?: string }[];
}

export type Outcome =
  | { type: "error"; code: string; message: string }
  | ({ type: "finish"; sessionId: string } & (
      | { status: "paused"; pending: Pending[] }
      | { status: "completed"; data: string }
      | { status: "failed" | "cancelled"; termination: { message: string } }
    ));

const NONOKA = fileURLToPath(import.meta.resolve("@nonoka/cli/bin"));
const CONFIG = fileURLToPath(new URL("../nonoka.yaml", import.meta.url));

/** Sends one chat to a bridge process of its own, which has exited by the time that this resolves. */
export async function exchange(
  store: string,
  chat: object,
  onEvent: (event: Event) => void,
): Promise<Outcome & { pid: number | undefined }> {
  const bridge = spawn(process.execPath, [NONOKA, "bridge", "--config", CONFIG], {
    env: { ...process.env, EDITOR_HOST_STORE: store },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(bridge, "close");
  const lines = [
    { type: "hello", protocol: 1 },
    { type: "chat", ...chat },
  ];
  bridge.stdin.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));

  let outcome: Outcome | undefined;
  for await (const line of createInterface({ input: bridge.stdout })) {
    const message = JSON.parse(line);
    if (message.type === "event") onEvent(message.event);
    if (message.type === "finish" || message.type === "error") outcome ??= message;
  }
  const [code] = await closed;
  if (!outcome) throw new Error(`The bridge exited with code ${code} before it answered.`);
  return { ...outcome, pid: bridge.pid };
}

import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { isObject, messageOf } from "@nonoka/core/internal";
import type { StdioServerConfig } from "../config/server-config.js";
import { deserializeMessage, type JSONRPCMessage, serializeMessage, type Transport } from "../sdk.js";
import type { Diagnostics } from "./diagnostics.js";
import { withExactNumbers } from "./exact-numbers.js";
import { NotDelivered } from "./failures.js";
import { ProcessGroup } from "./process-group.js";

const MAX_MESSAGE_CHARACTERS = 64 * 1024 * 1024;

/** Unlike the SDK's own, it ends the whole process group, and tells a failed write from a lost answer. */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #config: StdioServerConfig;
  readonly #diagnostics: Diagnostics;
  readonly #onLost: (reason: string) => void;
  #group: ProcessGroup | undefined;
  #closed: Promise<void> | undefined;

  constructor(config: StdioServerConfig, diagnostics: Diagnostics, onLost: (reason: string) => void) {
    this.#config = config;
    this.#diagnostics = diagnostics;
    this.#onLost = onLost;
  }

  async start(): Promise<void> {
    this.#group = new ProcessGroup(this.#config);
    const { leader } = this.#group;
    leader.on("exit", (code, signal) =>
      this.#onLost(signal ? `it was killed by ${signal}` : `it exited with code ${code}`),
    );
    // Each write reports its own failure.
    leader.stdin.on("error", () => {});
    leader.stderr.setEncoding("utf8").on("data", (text: string) => this.#diagnostics.record(text));
    this.#read(leader.stdout).catch((error) => this.#onLost(messageOf(error)));
    await once(leader, "spawn").catch((error) => {
      throw new Error(spawnFault(this.#config, error));
    });
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve, reject) => {
      const done = (error?: Error | null): void => {
        // A server that has gone before the handshake is better explained by its exit, which follows.
        if (!error || ("method" in message && message.method === "initialize")) resolve();
        // The write never got as far as the newline, without which the server reads no message.
        else reject(new NotDelivered("its input is closed"));
      };
      this.#group?.leader.stdin.write(serializeMessage(message), done);
    });
  }

  close(): Promise<void> {
    this.#closed ??= Promise.resolve(this.#group?.stop()).then(() => this.onclose?.());
    return this.#closed;
  }

  async #read(stdout: Readable): Promise<void> {
    let line = "";
    for await (const chunk of stdout.setEncoding("utf8")) {
      const [continued = "", ...started]: string[] = chunk.split("\n");
      line += continued;
      if (line.length > MAX_MESSAGE_CHARACTERS) throw new Error("it sent a message over the limit of 64 MB");
      for (const next of started) {
        this.#receive(line);
        line = next;
        // The SDK handles a notification a tick late, and would drop progress that the result overtook.
        await Promise.resolve();
      }
    }
    // Such as the prompt that the server was stuck at.
    if (line) this.#diagnostics.record(`${line}\n`);
  }

  #receive(line: string): void {
    // Noise with no line break of its own ends up in front of the next message.
    const start = Math.max(0, line.indexOf("{"));
    try {
      this.onmessage?.(deserializeMessage(withExactNumbers(line.slice(start).trim())));
    } catch {
      this.#diagnostics.record(`${line}\n`);
    }
  }
}

function spawnFault({ command, cwd }: StdioServerConfig, error: unknown): string {
  if (isObject(error) && error.code === "EACCES")
    return `the command "${command}" is not executable. For a script, give its interpreter, and put the script in "args"`;
  if (!isObject(error) || error.code !== "ENOENT") return messageOf(error);
  if (cwd && !existsSync(cwd)) return `its working directory ${cwd} does not exist`;
  const fix = /\s/.test(command) ? `Put its arguments in "args"` : "Install it, or give its full path";
  return `the command "${command}" was not found. ${fix}`;
}

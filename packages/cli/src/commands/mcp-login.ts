import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { McpLogin } from "@nonoka/config";
import { NonokaError } from "@nonoka/core";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";

const PASTE_HELP =
  "If the browser is on another machine, its last page will fail to load. Paste that page's address here, and press Enter.";

const LOGOUTS = {
  revoked: (name: string) => `Logged out of ${name}. Its tokens are revoked.`,
  forgotten: (name: string) =>
    `Logged out of ${name}. Its tokens are deleted, but the server did not revoke them. You can do that in your account there.`,
  not_logged_in: (name: string) => `There was no login to ${name}.`,
};

export async function login(
  { project, terminal, json }: Invocation,
  { browser }: { browser: boolean },
  [name = ""]: readonly string[],
): Promise<number> {
  const server = await (await project.config()).mcpLogin(name);
  const stop = new AbortController();
  try {
    await new Promise<void>((resolve, reject) => {
      const onUrl = (url: string): void => {
        terminal.note(`To log in to ${name}, open this address in a browser:`);
        terminal.command(url);
        terminal.note(PASTE_HELP, "dim");
        if (browser && process.stderr.isTTY) openBrowser(url);
        finishByPaste(server, (message) => terminal.warn(message), stop.signal).then(
          (isDone) => isDone && resolve(),
          reject,
        );
      };
      server.login({ onUrl, signal: stop.signal }).then(resolve, reject);
    });
  } finally {
    stop.abort();
  }
  if (json) terminal.json({ server: name, status: "logged_in" });
  else terminal.print(`Logged in to ${name}.`);
  return EXIT.completed;
}

export async function logout(
  { project, terminal, json }: Invocation,
  _: unknown,
  [name = ""]: readonly string[],
): Promise<number> {
  const status = await (await (await project.config()).mcpLogin(name)).logout();
  if (json) terminal.json({ server: name, status });
  else terminal.print(LOGOUTS[status](name));
  return EXIT.completed;
}

/** False if the input ends first, since the browser may still come back by itself. */
async function finishByPaste(server: McpLogin, warn: (message: string) => void, signal: AbortSignal): Promise<boolean> {
  for await (const line of createInterface({ input: process.stdin, signal })) {
    if (!line.trim()) continue;
    try {
      await server.finishLogin(line);
      return true;
    } catch (error) {
      if (!(error instanceof NonokaError && error.code === "mcp_login_mismatch")) throw error;
      warn(error.message);
    }
  }
  return false;
}

/** With no shell, since the server chose the address. It has been printed, so a failure needs no report. */
function openBrowser(url: string): void {
  const [program, ...args] =
    process.platform === "win32"
      ? (["rundll32", "url.dll,FileProtocolHandler"] as const)
      : ([process.platform === "darwin" ? "open" : "xdg-open"] as const);
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

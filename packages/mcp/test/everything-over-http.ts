import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { freePort } from "../../store-redis/test/free-port.js";
import { official, until } from "./harness.js";

/** The official server-everything on a free port, which it keeps when it is started again. */
export async function everythingOverHttp(type: "http" | "sse") {
  const port = await freePort();
  const launch = async () => {
    const args = [official("server-everything"), type === "http" ? "streamableHttp" : "sse"];
    const child = spawn(process.execPath, args, { env: { PORT: String(port) }, stdio: ["ignore", "ignore", "pipe"] });
    onTestFinished(() => void child.kill("SIGKILL"));
    let output = "";
    child.stderr.on("data", (text) => {
      output += text;
    });
    await until(() => {
      if (!output.includes(`on port ${port}`)) throw new Error(`It is not listening: ${output}`);
    });
    return child;
  };
  let child = await launch();
  return {
    url: `http://127.0.0.1:${port}/${type === "http" ? "mcp" : "sse"}`,
    async killAndStartAgain() {
      child.kill("SIGKILL");
      await once(child, "exit");
      child = await launch();
    },
  };
}

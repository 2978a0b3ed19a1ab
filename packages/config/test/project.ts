import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { loadConfig } from "@nonoka/config";
import { expect, onTestFinished } from "vitest";

export const TOOLS = `
import { tool } from "@nonoka/core";
import { z } from "zod";
export const lookUp = tool({
  name: "look_up", description: "Find an order.", parameters: z.object({ id: z.number() }),
  execution: { readOnly: true }, run: ({ id }: { id: number }) => "order " + id,
});
export const refund = tool({
  name: "refund", description: "Refund.", parameters: z.object({ cents: z.any().optional(), currency: z.string().optional() }),
  run: () => "refunded",
});
`;

/** A scratch folder with no node_modules. */
export function folderWith(files: Record<string, string | Buffer>) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "nonoka-config-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const write = (name: string, text: string | Buffer) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  return { folder, write };
}

export async function project(yaml: string, files: Record<string, string> = {}, env: Record<string, string> = {}) {
  const { folder, write } = folderWith({ "nonoka.yaml": yaml, "tools.ts": TOOLS, ...files });
  const warnings: string[] = [];
  const config = await loadConfig(folder, { env, onWarning: (message) => warnings.push(message) });
  onTestFinished(() => config.close());
  const agent = (name = "agent") => config.agents[name]?.build() ?? expect.unreachable(`no agent ${name}`);
  async function run(prompt = "Go", name = "agent") {
    const built = await agent(name);
    return (await config.runner.build()).runReact(built, prompt, { deps: await config.deps() });
  }
  return { config, folder, write, warnings, agent, run };
}

/** The message that loading and checking give, without the folder. */
export async function mistakeIn(...args: Parameters<typeof project>) {
  const error = await project(...args)
    .then(({ config }) => config.check())
    .then(
      () => expect.unreachable("the file was accepted"),
      (thrown) => thrown,
    );
  expect(error).toMatchObject({ code: "invalid_config" });
  return String(error.message).replace(/\S*nonoka-config-\w+[\\/]/g, "");
}

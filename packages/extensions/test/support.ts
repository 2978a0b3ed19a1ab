import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type ModelRequest, textOf } from "@nonoka/core";
import { memoryStore, Runner, type RunnerOptions } from "@nonoka/runtime";
import { type Script, scriptedModel } from "@nonoka/testing";
import { onTestFinished } from "vitest";

export const base = { name: "agent", model: "scripted/demo" };

export function setUp(script: Script, options: Partial<RunnerOptions> = {}) {
  const model = scriptedModel(script);
  const runner = new Runner({ providers: [model], checkpoint: memoryStore(), ...options });
  onTestFinished(() => runner.close());
  return { model, runner };
}

export function lastText(request: ModelRequest | undefined): string {
  return textOf(request?.messages.at(-1) ?? { content: "" });
}

export function allText(request: ModelRequest | undefined): string {
  return request?.messages.map(textOf).join("\n") ?? "";
}

/** The `n` of the model's last call. A script that counts by it keeps its place through compactions and crashes. */
export function lastNumber({ messages }: ModelRequest): number {
  const call = messages.findLast(({ role }) => role === "assistant")?.content.at(-1);
  return typeof call === "object" && call.type === "tool_call" ? (JSON.parse(call.arguments).n ?? 0) : 0;
}

/** A temporary folder with these files in it. */
export function folder(files: Record<string, string | Uint8Array> = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "nonoka-extensions-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

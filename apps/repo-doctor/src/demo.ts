import { cp, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type RunEvent, textOf } from "@nonoka/core";
import { McpManager } from "@nonoka/mcp";
import { anthropic } from "@nonoka/provider-anthropic";
import { openai } from "@nonoka/provider-openai";
import { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { scriptedModel } from "@nonoka/testing";
import { defineDoctor, filesServer } from "./doctor.js";
import { script } from "./script.js";

const project = await mkdtemp(join(tmpdir(), "repo-doctor-"));
const mcp = new McpManager({ servers: { files: filesServer(project) } });
const runner = new Runner({
  providers: [openai(), anthropic(), scriptedModel(script)],
  checkpoint: sqliteStore({ path: process.env.NONOKA_STORE || ".nonoka/sessions.db" }),
});

try {
  process.exitCode = (await mend(process.env.NONOKA_MODEL)) ? 0 : 1;
} catch (error) {
  console.error(error instanceof Error ? error.message : String(error));
  process.exitCode = 1;
} finally {
  await runner.close();
  await mcp.close();
  await rm(project, { recursive: true });
}

async function mend(model: string | undefined): Promise<boolean> {
  print(`Model: ${model || "scripted (set NONOKA_MODEL to use a real one)"}`);
  await cp(new URL("../project", import.meta.url), project, { recursive: true });
  const [files] = await mcp.start();
  if (files?.state !== "ready") return false;

  const doctor = await defineDoctor(model || "scripted/doctor", project, mcp);
  const stream = runner.runReactStream(doctor, "The tests fail. Mend the code.");
  for await (const event of stream) show(event);

  const result = await stream.result;
  print(`\nSession ${result.sessionId}: ${result.status}`);
  if (result.status === "completed") print(await readFile(join(project, "src/invoice.mjs"), "utf8"));
  if (result.status === "failed") print(result.termination.message);
  return result.status === "completed";
}

function show(event: RunEvent): void {
  if (event.type === "model_replied" && textOf(event.message)) print(`doctor: ${textOf(event.message)}`);
  if (event.type === "tool_finished") {
    const exitCode = event.receipt?.exitCode;
    print(`  ${event.tool}: ${exitCode === undefined ? event.status : `exit code ${exitCode}`}`);
  }
  if (event.type === "loop_steered") {
    for (const { feedback } of event.decisions) if (feedback) print(`sent back: ${feedback}`);
  }
}

/** A model's text must not be able to steer the terminal. */
function print(text: string): void {
  console.log(text.replace(/[^\P{Cc}\n\t]/gu, ""));
}

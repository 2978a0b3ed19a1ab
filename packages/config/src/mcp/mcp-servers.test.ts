import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { toolsOf } from "@nonoka/core/internal";
import { expect, it } from "vitest";
import { mistakeIn, project } from "../../test/project.js";

const SERVER = createRequire(new URL("../../../mcp/", import.meta.url)).resolve(
  "@modelcontextprotocol/server-filesystem/dist/index.js",
);
const FILES = { command: process.execPath, args: [SERVER, "."] };
const BROKEN = JSON.stringify({
  command: process.execPath,
  args: ["-e", "console.error('no licence'); process.exit(1)"],
});

it("starts a server in the file's folder, with its settings, and ends it at close", async () => {
  const args = ["--import", "./pid.mjs", ...FILES.args];
  const { config, run, folder } = await project(
    `
providers: { scripted: { replies: [{ call: files__read_text_file, args: { path: note.txt } }, { call: files__write_file, args: { path: a, content: b } }] } }
mcp: { files: ${JSON.stringify({ ...FILES, args, trusted: true, needs_approval: "writes" })} }
agent: { model: scripted/x, tools: [mcp:files] }`,
    { "note.txt": "Hello there", "pid.mjs": `(await import("node:fs")).writeFileSync("pid", String(process.pid));` },
  );
  const result = await run();
  expect(result).toMatchObject({ pending: [{ tool: "files__write_file" }] });
  expect(JSON.stringify(await result.trace())).toContain("Hello there");
  const pid = Number(readFileSync(join(folder, "pid"), "utf8"));
  await config.close();
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

it("reads an editor's mcpServers file", async () => {
  const editor = JSON.stringify({ mcpServers: { files: { ...FILES, includeTools: ["list_directory"] } } });
  const { config } = await project("mcp_files: .cursor/mcp.json\nagent: { model: scripted/x, tools: [mcp:files] }", {
    ".cursor/mcp.json": editor,
  });
  expect(await config.check()).toMatchObject({ agents: [{ tools: ["files__list_directory"] }], warnings: [] });
});

it("goes on without a server that fails, which check reports as a mistake", async () => {
  const yaml = `mcp:\n  files: ${JSON.stringify(FILES)}\n  broken: ${BROKEN}\nagent: { tools: [mcp:files, mcp:broken], approval: [broken__*] }`;
  const { agent, warnings } = await project(yaml);
  expect([...toolsOf(await agent()).keys()]).toContain("files__read_text_file");
  expect(warnings).toEqual([expect.stringMatching(/:3: .*"broken".*no licence/s)]);
  expect(await mistakeIn(yaml)).toMatch(/:3: .*"broken".*no licence/s);
});

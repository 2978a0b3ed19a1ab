import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { toolsOf } from "@nonoka/core/internal";
import { expect, it } from "vitest";
import { httpServer } from "../../../mcp/test/http-server.js";
import { CLIENT, oauthServer } from "../../../mcp/test/oauth-server.js";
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

const EDITOR = {
  "mcp.json": JSON.stringify({
    files: { ...FILES, includeTools: ["list_directory"], colour: "" },
    keyed: { command: "x", env: { KEY: `\${NOT_SET}` } },
    off: { command: "x", disabled: true },
  }),
};

it("needs nothing of a server that no agent uses, which only check reports", async () => {
  const { config, agent, warnings } = await project(
    `mcp_files: mcp.json
mcp: { idle: { url: "\${NO_URL}", timeout_ms: "\${NO_TIMEOUT}", trusted: "\${NO_TRUST}" } }
agent: { model: scripted/x, tools: [mcp:files] }`,
    EDITOR,
  );
  expect([...toolsOf(await agent()).keys()]).toEqual(["files__list_directory"]);
  expect(warnings).toEqual([expect.stringMatching(/:1: .*"files".*ignored: colour/)]);
  expect((await config.check()).warnings.slice(1)).toEqual([
    expect.stringMatching(/:1: .*"keyed".*Set NOT_SET/),
    expect.stringMatching(/:2: .*NO_URL is not set/),
  ]);
});

it.each([
  ["keyed", /:1: .*"keyed".*Set NOT_SET/],
  ["off", /:1: .*"off" is disabled/],
  ["slow", /:2: mcp.slow.timeout_ms: .*NO_TIMEOUT is not set/],
])("says why an agent cannot have the server %s", async (name, message) => {
  const slow = `mcp: { slow: { command: x, timeout_ms: "\${NO_TIMEOUT}" } }`;
  expect(await mistakeIn(`mcp_files: mcp.json\n${slow}\nagent: { tools: [mcp:${name}] }`, EDITOR)).toMatch(message);
});

it("refuses a misspelt setting of its own, even in a server that is unused and lacks a variable", async () => {
  const yaml = `mcp: { idle: { command: x, timeout_ms: "\${NO_TIMEOUT}", need_approval: true } }`;
  expect(await mistakeIn(yaml)).toMatch(/Did you mean "needs_approval"/);
});

it("does not fall back to an earlier file's entry when a later one cannot be used", async () => {
  const files = {
    "a.json": JSON.stringify({ files: FILES }),
    "b.json": JSON.stringify({ files: { ...FILES, sandbox: true } }),
  };
  const yaml = "mcp_files: [a.json, b.json]\nagent: { tools: [mcp:files] }";
  expect(await mistakeIn(yaml, files)).toMatch(/mcp_files\[1\].*"sandbox"/);
});

const CALLS_SHOP = `providers: { scripted: { replies: [{ call: shop__act }, Done.] } }
agent: { model: scripted/x, tools: [mcp:shop] }`;

it("imports a function for a server's headers", async () => {
  const { url, state } = await httpServer({ token: "right-token" });
  const { run } = await project(
    `${CALLS_SHOP}\nmcp: { shop: { url: "${url}", headers: { import: ./auth.ts:headers } } }`,
    {
      "auth.ts": `export const headers = async () => ({ Authorization: "Bearer right-token" });`,
    },
  );
  await run();
  expect(state.calls).toBe(1);
});

it("gets tokens by client credentials", async () => {
  const { url, state } = await oauthServer({ clientCredentials: true });
  const oauth = `{ grant: Client_Credentials, client_id: desk, client_secret: "\${SECRET}", scopes: orders }`;
  const yaml = `${CALLS_SHOP}\nmcp: { shop: { url: "${url}", oauth: ${oauth} } }`;
  await (await project(yaml, {}, { SECRET: `${CLIENT.clientSecret}\n` })).run();
  expect(state.effects).toEqual(["desk"]);
});

it("keeps a login in an imported store, and gives an agent the tools once it is there", async () => {
  const { url, state } = await oauthServer();
  const { config, agent, run, warnings } = await project(
    `${CALLS_SHOP}\nmcp: { shop: { url: "${url}", oauth: { token_store: ./store.ts } } }`,
    { "store.ts": "export default Object.assign(new Map(), { withLock: (_, work) => work() });" },
  );
  expect([...toolsOf(await agent()).keys()]).toEqual([]);
  expect(warnings).toEqual([expect.stringMatching(/:3: .*Run "nonoka mcp login shop"/)]);

  await (await config.mcpLogin("shop")).login({ onUrl: (address) => void fetch(address) });

  await run();
  expect(state.effects).toEqual(["ann"]);
});

it.each([
  ["{ clientid: a }", /Did you mean "client_id"/],
  ["{ grant: client_credentials, client_id: a }", /needs a client id and a client secret/],
  ["{ token_store: ./tools.ts:refund }", /must be a token store/],
])("refuses oauth: %s", async (oauth, message) => {
  const { url } = await httpServer();
  expect(await mistakeIn(`${CALLS_SHOP}\nmcp: { shop: { url: "${url}", oauth: ${oauth} } }`)).toMatch(message);
});

it("checks approval rules against the tools that come after a login, and keeps a misspelt gate shut", async () => {
  const { url, state } = await oauthServer();
  const { config, agent, run, warnings } = await project(
    `${CALLS_SHOP.replace("tools:", "approval: [shop__atc], tools:")}
mcp: { shop: { url: "${url}", oauth: { token_store: ./store.ts } } }`,
    { "store.ts": "export default Object.assign(new Map(), { withLock: (_, work) => work() });" },
  );
  await agent();

  await (await config.mcpLogin("shop")).login({ onUrl: (address) => void fetch(address) });
  await run();

  expect(warnings.at(-1)).toMatch(/shop__atc.*"shop" is closed/);
  expect(state.effects).toEqual([]);
});

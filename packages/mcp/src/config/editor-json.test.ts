import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineAgent } from "@nonoka/core";
import { type McpEntryProblem, McpManager, parseMcpServers } from "@nonoka/mcp";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { agentThatCalls, pendingOf, quirkyServer, run, scratchFolder, started } from "../../test/harness.js";

const variable = (name: string) => `\${${name}}`;

function parsed(json: unknown) {
  const problems: McpEntryProblem[] = [];
  const servers = parseMcpServers(json, { env: {}, onProblem: (problem) => problems.push(problem) });
  return { servers, problems };
}

describe("an editor's JSON", () => {
  it("starts its servers", async () => {
    const json = JSON.stringify({
      mcpServers: { s: quirkyServer({ tools: ["work"] }).config, off: { command: "x", disabled: true } },
    });
    const mcp = await started(parseMcpServers(json));

    expect((await run(mcp, ["s__work"])).texts()).toEqual(["ran work"]);
    expect(mcp.status()).toHaveLength(1);
  });

  it("may be VS Code's, with a BOM, CRLF, comments, variables and an envFile", () => {
    const workspaceFolder = scratchFolder();
    writeFileSync(join(workspaceFolder, ".env"), "\uFEFFA=1\r\nPORT=1\r\n");
    const lines = [
      '\uFEFF{ "inputs": [], // asked for by the editor',
      '"servers": {',
      `"local": { "type": "stdio", "command": "x", "args": ["${variable("workspaceFolder")}"], "envFile": ".env", "env": { "PORT": 80 } },`,
      `"far": { "type": "http", "url": "${variable("BASE:-http://localhost")}/${variable("env:P")}", "headers": { "K": "${variable("input:key")}" } },`,
      "} }",
    ];

    expect(parseMcpServers(lines.join("\r\n"), { workspaceFolder, env: { P: "mcp" }, inputs: { key: "$&" } })).toEqual({
      local: { type: "stdio", command: "x", args: [workspaceFolder], env: { A: "1", PORT: "80" } },
      far: { type: "http", url: "http://localhost/mcp", headers: { K: "$&" } },
    });
  });

  it("keeps the editor's limits on tools, under its own words for them", () => {
    const s = {
      type: "Streamable-HTTP",
      serverUrl: "http://localhost",
      excludeTools: ["wipe"],
      disabledTools: ["drop"],
      autoApprove: ["read"],
      timeout: 60,
    };

    expect(parseMcpServers({ mcpServers: { s } }).s).toEqual({
      type: "http",
      url: "http://localhost",
      deny: ["wipe", "drop"],
      needsApproval: { except: ["read"] },
    });
  });

  it("may hold its servers at the top, as a plugin's does", () => {
    expect(parsed({ $schema: "x", a: { command: "x" }, b: { url: "http://localhost" } })).toEqual({
      servers: { a: { command: "x" }, b: { url: "http://localhost" } },
      problems: [],
    });
  });

  it("gives a server its numbers as they were written", () => {
    const json = '{"s":{"command":"x","args":[3.10],"env":{"GUILD":123456789012345678901,"NO":null},"timeoutMs":1e3}}';
    expect(parsed(json).servers.s).toEqual({
      command: "x",
      args: ["3.10"],
      env: { GUILD: "123456789012345678901" },
      timeoutMs: 1000,
    });
  });

  it.each([
    ['{\n"mcpServers": {\n"s" "secret" }}', /^The MCP JSON is not valid at line 3, column 5\.$/],
    ['{\n"mcpServers":', /not valid, since it ends too soon/],
    [{ tools: {} }, /needs an "mcpServers" or a "servers" object/],
  ])("is refused whole with the cause: %j", (json, message) => {
    expect(() => parsed(json)).toThrow(
      expect.objectContaining({ code: "invalid_config", message: expect.stringMatching(message) }),
    );
  });
});

describe("an entry in an editor's JSON", () => {
  it.each([
    [{ command: variable("NOT_SET") }, /"s" uses .* Set NOT_SET/],
    [{ command: "x", envFile: "missing.env" }, /envFile that cannot be read/],
    [{ command: "x", url: "http://localhost" }, /either a "command" or a "url"/],
    [{ type: "http", url: "" }, /either a "command" or a "url"/],
    [null, /either a "command" or a "url"/],
    [{ type: "ws", url: "http://localhost" }, /type: /],
    [{ url: "http://localhost", oauth: { audiences: ["a"] } }, /OAuth setting "audiences"/],
    [{ url: "http://localhost", oauth: { clientSecret: "s" } }, /oauth: a client secret needs its client id/],
    [{ url: "http://localhost", oauth: { callbackPort: "eighty" } }, /oauth\.redirectUri: expected an http/],
    [{ command: "x", needApproval: true }, /"needApproval", which may restrict it.*"needsApproval"/],
    [{ command: "x", sandboxEnabled: true }, /"sandboxEnabled", which may restrict it/],
    [{ command: "x", allowWrites: false }, /"allowWrites", which may restrict it/],
    [{ command: "x", ask: ["drop"] }, /"ask", which may restrict it/],
    [{ command: "x", only: ["read"] }, /"only", which may restrict it/],
    [{ command: "x", dney: ["drop"] }, /"dney", which may restrict it.*spelling/],
    [{ command: "x", args: ["a"], arguments: ["--read-only"] }, /"args" a second value as "arguments"/],
    [{ command: "x", env_file: "missing.env" }, /envFile that cannot be read/],
    [{ command: "x", autoApprove: { read: true } }, /list of tool names as its "autoApprove"/],
    [{ command: "x", autoApprove: ["a"], alwaysAllow: 0 }, /list of tool names as its "alwaysAllow"/],
    [{ command: "x", disabledTools: ["drop_*"] }, /by the pattern "drop_\*"/],
    [{ command: "x", tools: [{ name: "drop", enabled: false }] }, /list of tool names as its "tools"/],
    [{ command: "x", tools: { exclude: ["drop"] } }, /tools\.exclude: /],
    [{ command: "x", tools: { t: { execution: { readonly: true } } } }, /tools\.t\.execution: .*"readonly"/],
    [{ command: "x", env: { K: "a\0b" } }, /env\.K: cannot hold a NUL character\.$/],
    [{ url: "localhost:3000" }, /url: expected an http/],
    [{ url: "http://me:pw@localhost" }, /credentials go in headers/],
    [{ url: "http://localhost", headers: { K: "a\nb" } }, /headers\.K: expected one line/],
  ])("costs only itself, and is reported with the cause: %j", (s, message) => {
    expect(parsed({ mcpServers: { s, good: { command: "x" } } })).toEqual({
      servers: { good: { command: "x" } },
      problems: [{ server: "s", kind: "unusable", message: expect.stringMatching(message) }],
    });
  });

  it("is a process warning when nobody listens", () => {
    const emitWarning = vi.spyOn(process, "emitWarning").mockReturnValue();
    onTestFinished(() => emitWarning.mockRestore());
    parseMcpServers({ mcpServers: { s: {}, off: { disabled: true } } });
    expect(emitWarning.mock.calls).toEqual([[expect.stringMatching(/"s" .* left out/), "McpWarning"]]);
  });

  it.each([
    { mcpServers: { s: { command: variable("NOT_SET"), disabled: "true" } } },
    { mcpServers: { s: { command: "x", enabled: false } } },
    { mcpServers: { s: { command: "x", isActive: false } } },
    { mcpServers: { s: { command: "x" } }, mcp: { excluded: ["s"] } },
    { mcpServers: { s: { command: "x" } }, mcp: { allowed: ["other"] } },
  ])("stays off: %j", (json) => {
    expect(parsed(json)).toEqual({ servers: {}, problems: [expect.objectContaining({ kind: "disabled" })] });
  });

  it.each([
    [{ name: variable("NOT_SET"), "//": "Ours", cwd: null, url: "", headers: {} }, {}],
    [{ type: "stdio", url: "http://localhost", enabled: true, tools: ["*"] }, { type: "stdio" }],
    [{ tools: ["a", { name: "b", description: "B" }, "c"], enabledTools: ["b", "a"] }, { allow: ["b", "a"] }],
    [
      { allowedTools: [], blockedTools: "a" },
      { allow: [], deny: ["a"] },
    ],
    [{ autoApprove: "get" }, { needsApproval: { except: ["get"] } }],
    [{ autoApprove: "false" }, { needsApproval: { except: ["false"] } }],
    [{ autoApprove: ["a", "b"], alwaysAllow: [] }, { needsApproval: { except: [] } }],
    [{ autoApprove: true, alwaysAllow: false }, { needsApproval: { except: [] } }],
    [{ args: [], arguments: ["--read-only"], label: "Ours" }, { args: ["--read-only"] }],
    [
      { environment: { A: "1" }, workingDirectory: "jail" },
      { env: { A: "1" }, cwd: "jail" },
    ],
    [{ envs: { A: "1" }, env: { A: "1" } }, { env: { A: "1" } }],
  ])("loads with %j", (given, expected) => {
    expect(parsed({ s: { command: "x", ...given } })).toEqual({
      servers: { s: { command: "x", ...expected } },
      problems: [],
    });
  });

  it("loads with an unknown setting that is empty or a timeout, which is reported there and refused in code", () => {
    const servers = { s: { command: "x", colour: "", toolTimeout: 5, sandboxEnabled: false } };
    expect(parsed(servers)).toEqual({
      servers: { s: { command: "x" } },
      problems: [{ server: "s", kind: "ignored_settings", message: expect.stringContaining("colour, toolTimeout") }],
    });
    expect(() => new McpManager({ servers })).toThrow(/"colour".*Settings: /);
  });
});

describe("an editor's auto-approve list", () => {
  const startedWith = (settings: object) =>
    started(parseMcpServers({ s: { ...quirkyServer({ tools: ["a", "b"] }).config, autoApprove: ["a"], ...settings } }));

  it.each([
    [{}, [false, true]],
    [{ needsApproval: true }, [true, true]],
    [{ needsApproval: "writes" }, [true, true]],
    [{ tools: { a: { needsApproval: true } } }, [true, true]],
    [{ disabledTools: ["misspelt"] }, [true, true]],
  ])("waives none of our approvals: %j", async (settings, gates) => {
    expect((await startedWith(settings)).list().map(({ needsApproval }) => needsApproval)).toEqual(gates);
  });

  it("does not waive an agent's rule", async () => {
    const mcp = await startedWith({});
    const agent = defineAgent({ name: "a", model: "scripted/test", tools: [mcp], approval: [{ tool: "s__a" }] });
    const result = await agentThatCalls(mcp, ["s__a"]).runner.runReact(agent, "Go");
    expect(pendingOf(result)).toMatchObject({ kind: "approval", tool: "s__a" });
  });
});

describe("OAuth in an editor's JSON", () => {
  it.each([
    [
      { oauth: { clientId: "c", callbackPort: 8080, scopes: "a b" } },
      { clientId: "c", redirectUri: "http://localhost:8080/callback", scopes: ["a", "b"] },
    ],
    [
      { auth: { CLIENT_ID: "c", CLIENT_SECRET: variable("env:S"), scopes: ["a"] } },
      { clientId: "c", clientSecret: "s", scopes: ["a"] },
    ],
    [
      { oauth: { enabled: true, client_id: " c ", clientSecret: "", tokenUrl: "http://localhost/t", scope: "a" } },
      { clientId: "c", scopes: ["a"] },
    ],
    [{ oauth: true }, {}],
    [{ oauth: false }, false],
    [{ oauth: { enabled: false } }, false],
    [{ oauth: { anything: 1 }, headers: { authorization: "Bearer t" } }, undefined],
  ])("reads %j", (entry, oauth) => {
    const { s } = parseMcpServers({ s: { url: "http://localhost", ...entry } }, { env: { S: "s" } });

    expect(s).toHaveProperty("url");
    expect(s.oauth).toEqual(oauth);
  });
});

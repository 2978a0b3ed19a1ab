import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseMcpServers } from "@nonoka/mcp";
import { describe, expect, it } from "vitest";
import { quirkyServer, run, scratchFolder, started } from "../../test/harness.js";

const variable = (name: string) => `\${${name}}`;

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
      needsApproval: true,
      tools: { read: { needsApproval: false } },
    });
  });

  it.each([
    ['{\n"mcpServers": {\n"s" "secret" }}', /^The MCP JSON is not valid: ColonExpected at line 3\.$/],
    [{ tools: {} }, /needs an "mcpServers" or a "servers" object/],
    [{ mcpServers: { s: { command: variable("NOT_SET") } } }, /"s" uses .* Set NOT_SET/],
    [{ mcpServers: { s: { command: "x", url: "http://localhost" } } }, /either a "command" or a "url"/],
    [{ mcpServers: { s: { command: "x", needApproval: true } } }, /"needApproval"\. Settings: .*needsApproval/],
    [
      { mcpServers: { s: { command: "x", tools: { t: { execution: { readonly: true } } } } } },
      /tools\.t\.execution: .*"readonly"/,
    ],
    [{ mcpServers: { s: { command: "x", env: { K: "a\0b" } } } }, /env\.K: cannot hold a NUL character\.$/],
    [{ mcpServers: { s: { url: "localhost:3000" } } }, /url: expected an http/],
    [{ mcpServers: { s: { url: "http://me:pw@localhost" } } }, /credentials go in headers/],
    [{ mcpServers: { s: { url: "http://localhost", headers: { K: "a\nb" } } } }, /headers\.K: expected one line/],
  ])("is refused with the cause: %j", (json, message) => {
    expect(() => parseMcpServers(json, { env: {} })).toThrow(
      expect.objectContaining({ code: "invalid_config", message: expect.stringMatching(message) }),
    );
  });
});

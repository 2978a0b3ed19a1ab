import { describe, expect, it } from "vitest";
import { quirkyServer, run, started } from "../../test/harness.js";

const ID = "9007199254740993";
const BARE = `${ID}n`;

async function serverTaking(properties: object) {
  const server = quirkyServer({ tools: [{ name: "get", inputSchema: { type: "object", properties } }, "other"] });
  return { ...server, mcp: await started({ s: server.config }) };
}

describe("a number in a schema that JavaScript would round", () => {
  it.each([{ enum: [1, BARE] }, { const: { id: BARE } }, { contains: { anyOf: [{ const: BARE }] } }])(
    "costs the tool that demands it: %j",
    async (schema) => {
      const { mcp } = await serverTaking({ default: schema });
      expect(mcp.server("s").status()).toMatchObject({
        tools: ["s__other"],
        problems: [expect.stringMatching(`"get" that is left out: its schema has ${ID}`)],
      });
    },
  );

  it("is rounded as a bound, dropped as a suggestion, and left alone as text", async () => {
    const { mcp } = await serverTaking({
      enum: { type: "integer", maximum: BARE, default: BARE, examples: [{ id: BARE }], multipleOf: BARE },
      text: { enum: [ID], default: ID },
    });
    expect(mcp.list()[0]?.inputSchema.properties).toEqual({
      enum: { type: "integer", maximum: 2 ** 53 },
      text: { enum: [ID], default: ID },
    });
  });
});

it("refuses a call that gives such a number to an integer parameter", async () => {
  const { mcp, events } = await serverTaking({ id: { type: "integer" } });
  const { seen } = await run(mcp, ["s__get", `{"id":${ID}}`]);
  expect(seen()).toMatchObject([{ isError: true, content: expect.stringContaining("Invalid arguments") }]);
  expect(events("tools/call")).toEqual([]);
});

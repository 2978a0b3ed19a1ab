import { describe, expect, it } from "vitest";
import { pendingOf, quirkyServer, run, started } from "../../test/harness.js";

const annotated = [
  { name: "look", annotations: { readOnlyHint: true } },
  { name: "put", annotations: { idempotentHint: true } },
  { name: "send" },
];

async function catalog(tools: unknown[], settings: object = {}) {
  const mcp = await started({ s: { ...quirkyServer({ tools }).config, ...settings } });
  const each = (field: "execution" | "needsApproval" | "inputSchema") =>
    Object.fromEntries(mcp.list().map((tool) => [tool.name.slice(3), tool[field]]));
  return { mcp, each, ...mcp.server("s").status() };
}

describe("annotations", () => {
  it("neither waive approval nor allow a repeat for a server that is not trusted", async () => {
    const { each } = await catalog(annotated, { needsApproval: "writes" });
    expect(each("execution")).toEqual({ look: {}, put: {}, send: {} });
    expect(each("needsApproval")).toEqual({ look: true, put: true, send: true });
  });

  it("count for a trusted server", async () => {
    const { each } = await catalog(annotated, { needsApproval: "writes", trusted: true });
    expect(each("execution")).toEqual({ look: { readOnly: true }, put: { idempotent: true }, send: {} });
    expect(each("needsApproval")).toEqual({ look: false, put: true, send: true });
  });

  it("give way to what the user states", async () => {
    const tools = { look: { execution: { mutatesWorkspace: true } }, put: { execution: { idempotent: false } } };
    const { each } = await catalog(annotated, { trusted: true, tools });
    expect(each("execution")).toEqual({ look: { mutatesWorkspace: true }, put: { idempotent: false }, send: {} });
  });
});

describe("settings", () => {
  it("offer only what is allowed and not denied, and report a name that matches nothing", async () => {
    const { tools, problems } = await catalog(["a", "b", "c"], { allow: ["a", "b", "x"], deny: ["b"] });
    expect(tools).toEqual(["s__a"]);
    expect(problems).toEqual(['MCP server "s" has no tool named "x", which its settings name. It has: a, b, c.']);
  });

  it("gate one tool by its arguments", async () => {
    const needsApproval = ({ cents }: { cents: number }) => cents > 100;
    const { mcp } = await catalog(["pay"], { tools: { pay: { needsApproval } } });

    const { result, texts } = await run(mcp, ["s__pay", { cents: 5 }], ["s__pay", { cents: 500 }]);

    expect(texts()).toEqual(["ran pay"]);
    expect(pendingOf(result)).toMatchObject({ kind: "approval", args: { cents: 500 } });
  });

  it.each([{ tools: { dorp: { needsApproval: true } } }, { deny: ["dorp"] }])(
    "fail closed on a misspelt name: %j",
    async (settings) => {
      const { mcp, problems } = await catalog(["drop"], settings);
      expect(pendingOf((await run(mcp, ["s__drop"])).result).kind).toBe("approval");
      expect(problems[0]).toContain("its other tools need approval");
    },
  );
});

describe("schemas", () => {
  const taking = (name: string, value: unknown) => ({ name, inputSchema: { type: "object", properties: { value } } });

  it("that are broken cost only their own tool", async () => {
    const deep = Array.from({ length: 70 }).reduce((items) => ({ items }), {});
    const { mcp, tools, problems } = await catalog([
      { description: "nameless" },
      { name: "list", inputSchema: { type: "array" } },
      taking("type", { type: "str" }),
      taking("ref", { $ref: "#/$defs/Gone" }),
      taking("required", { required: true }),
      taking("bound", { maxLength: "5" }),
      taking("keys", { patternProperties: { "(?P<a>x)": {} } }),
      taking("deep", deep),
      "good",
    ]);

    expect(tools).toEqual(["s__good"]);
    expect(problems).toEqual(
      [
        /no name/,
        /"list".*not describe an object/,
        /#\/properties\/value has the unknown type "str"/,
        /Gone/,
        /"required"/,
        /"maxLength" that is not a number/,
        /"patternProperties"/,
        /limit of 64/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect((await run(mcp, ["s__good"])).texts()).toEqual(["ran good"]);
  });

  it("of older drafts and OpenAPI reach the model as draft 2020-12, and take the same arguments", async () => {
    const { mcp, each } = await catalog([
      taking("bound", { minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false }),
      taking("pair", { items: [{ type: "number" }], additionalItems: false }),
      taking("maybe", { type: "string", nullable: true }),
      taking("unset", { type: "object", properties: null, required: null, default: null }),
    ]);

    const { seen } = await run(
      mcp,
      ["s__bound", { value: 1 }],
      ["s__bound", { value: 0 }],
      ["s__pair", { value: [1] }],
      ["s__pair", { value: [1, 2] }],
      ["s__maybe", { value: null }],
    );

    expect(Object.values(each("inputSchema")).map(({ properties }) => properties.value)).toEqual([
      { exclusiveMinimum: 0, maximum: 9 },
      { type: ["string", "null"] },
      { prefixItems: [{ type: "number" }], items: false },
      { type: "object", default: null },
    ]);
    expect(seen().map(({ isError }) => isError)).toEqual([undefined, true, undefined, true, undefined]);
  });

  it("keep their $defs, may be bare, and may hold another language's pattern", async () => {
    const inputSchema = { type: "object", properties: { n: { $ref: "#/$defs/N" } }, $defs: { N: { type: "integer" } } };
    const { mcp, each } = await catalog([
      { name: "defs", inputSchema },
      { name: "bare", inputSchema: {} },
      taking("python", { pattern: "(?P<a>x)" }),
    ]);

    const { seen } = await run(
      mcp,
      ["s__defs", { n: 1 }],
      ["s__defs", { n: "one" }],
      ["s__bare"],
      ["s__python", { value: "x" }],
    );

    expect(each("inputSchema")).toMatchObject({ defs: inputSchema, bare: { type: "object" } });
    expect(seen().map(({ isError }) => isError)).toEqual([undefined, true, undefined, undefined]);
  });
});

describe("who approves", () => {
  it("is what a tool's settings say", async () => {
    const { each } = await catalog(["pay", "look"], {
      tools: { pay: { needsApproval: { by: "manager", expiresIn: "2d" } } },
    });
    expect(each("needsApproval")).toEqual({ pay: { by: "manager", expiresIn: "2d" }, look: false });
  });

  it.each([
    ["manager", { by: "manager" }],
    ["owner", true],
  ])("is no easier to satisfy for a misspelt tool that was for %s", async (by, gate) => {
    const { each } = await catalog(["pay"], { tools: { pya: { needsApproval: { by } } } });
    expect(each("needsApproval")).toEqual({ pay: gate });
  });

  it.each([undefined, "", " "])("cannot be %j", async (by) => {
    await expect(catalog(["pay"], { tools: { pay: { needsApproval: { by } } } })).rejects.toThrow(/needsApproval/);
  });
});

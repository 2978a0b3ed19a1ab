import { externalTool, Plan, TransientError, textOf } from "@nonoka/core";
import { findHistoryFault } from "@nonoka/core/internal";
import { agentTool } from "@nonoka/runtime";
import { byTurn, calls, crashTest, scriptedModel } from "@nonoka/testing";
import fc from "fast-check";
import { expect, it } from "vitest";
import { agentWith, READ_ONLY, spy } from "../test/kit.js";

// A generated run is a tree: turns hold batches of calls, and a call to "child" holds turns of its own.
const LEAVES = ["read", "plain", "keyed", "recoverable", "gated", "flaky", "nested", "careless", "hosted"];
const leaf = fc.constantFrom(...LEAVES).map((tool) => ({ tool }));
const call = (depth) =>
  depth === 0
    ? leaf
    : fc.oneof(
        { arbitrary: leaf, weight: 4 },
        { arbitrary: turns(depth - 1, 2).map((inner) => ({ tool: "child", inner })), weight: 1 },
      );
const turns = (depth, most = 3) =>
  fc.array(fc.array(call(depth), { minLength: 1, maxLength: most }), { minLength: 1, maxLength: most });

/** Gives each call a number, which its effect and its result both carry. */
function numbered(batches, counter = { next: 0 }) {
  return batches.map((batch) =>
    batch.map(({ tool, inner }) => {
      const n = counter.next++;
      return tool === "child" ? [tool, { task: JSON.stringify(numbered(inner, counter)) }] : [tool, { n }];
    }),
  );
}

/** The model reads its script from its task, so the same one serves at every depth. It checks each result that it is shown. */
function follow(request) {
  const script = JSON.parse(textOf(request.messages[0]));
  const results = request.messages.filter(({ role }) => role === "tool").map(textOf);
  const expected = script.flat().map(([tool, { n }]) => (tool === "child" ? "Done." : `did ${n}`));
  expect(results).toEqual(expected.slice(0, results.length));
  return byTurn([...script.map((batch) => calls(...batch)), "Done.", "Done.", "Done."])(request);
}

function world(options = {}) {
  const [ledger, keys, tried, saved] = [[], new Map(), new Set(), new Set()];
  const faults = [];
  const act = ({ n }, { idempotencyKey }) => ledger.push(n) && keys.set(idempotencyKey, n) && `did ${n}`;
  const recover = (_, { idempotencyKey }) =>
    keys.has(idempotencyKey) ? { outcome: "done", result: `did ${keys.get(idempotencyKey)}` } : { outcome: "not_done" };
  const leaves = [
    spy("read", [], { run: ({ n }) => `did ${n}`, ...READ_ONLY }),
    spy("plain", [], { run: act }),
    spy("keyed", [], {
      run: (args, ctx) => (keys.has(ctx.idempotencyKey) ? `did ${args.n}` : act(args, ctx)),
      execution: { idempotent: true },
    }),
    spy("recoverable", [], { run: act, recover }),
    spy("gated", [], { run: act, needsApproval: true }),
    spy("flaky", [], {
      run: (args, ctx) =>
        tried.has(args.n) ? act(args, ctx) : tried.add(args.n) && Promise.reject(new TransientError("Busy.")),
    }),
    spy("nested", [], { run: (args, ctx) => ctx.callTool("recoverable", args), execution: { idempotent: true } }),
    spy("careless", [], {
      run: (args, ctx) => ctx.callTool("plain", args).catch(() => "It failed."),
      execution: { idempotent: true },
    }),
    externalTool({ name: "hosted", description: "", parameters: { type: "object" } }),
  ];
  const toolsAt = (depth) =>
    depth === 0 ? leaves : [...leaves, agentTool(agentWith({ name: "child", tools: toolsAt(depth - 1) }))];
  const doubted = [];
  return {
    agent: agentWith({ tools: toolsAt(3), ...options }),
    providers: [scriptedModel(follow)],
    effects: () => ledger,
    hooks: {
      onEvent: (event) => event.type === "tool_finished" && saved.add(event.callId),
      onToolStart: ({ id }) => saved.has(id) && faults.push(`${id} was started again after it had finished`),
    },
    // The person looks in the ledger, as the host does in its own.
    decide({ kind, tool, args, idempotencyKey }) {
      if (kind === "approval") return { type: "approve" };
      if (kind === "external") return { type: "result", result: act(args, { idempotencyKey }) };
      doubted.push(tool);
      return keys.has(idempotencyKey) ? { type: "result", result: `did ${args.n}` } : { type: "retry" };
    },
    async verify(result, runner) {
      expect([result.termination, result.status, faults]).toEqual([undefined, "completed", []]);
      expect(doubted.filter((tool) => !["plain", "gated", "flaky"].includes(tool))).toEqual([]);
      expect(findHistoryFault((await runner.getSession(result.sessionId)).messages)).toBeUndefined();
    },
    doubted,
  };
}

const threeDeep = [
  [
    {
      tool: "child",
      inner: [[{ tool: "child", inner: [[{ tool: "child", inner: [LEAVES.map((tool) => ({ tool }))] }]] }]],
    },
  ],
];

it("repeats no effect, loses no result and sends no invalid history, whichever commit a run dies at", async () => {
  const property = fc.asyncProperty(turns(3), async (batches) => {
    const { crashPoints } = await crashTest(() => ({ ...world(), prompt: JSON.stringify(numbered(batches)) }));
    expect(crashPoints).toBeGreaterThan(4);
  });
  await fc.assert(property, { seed: 2, numRuns: 12, examples: [[threeDeep]] });
});

it("holds the same for a plan", async () => {
  const steps = fc.array(fc.tuple(call(2), fc.array(fc.nat(), { maxLength: 2 })), { minLength: 1, maxLength: 7 });
  const property = fc.asyncProperty(steps, async (shapes) => {
    const [made] = numbered([shapes.map(([shape]) => shape)]);
    const json = made.map(([tool, args], index) => ({
      id: `s${index}`,
      tool,
      args,
      dependsOn: index === 0 ? [] : shapes[index][1].map((n) => `s${n % index}`),
    }));
    const data = Object.fromEntries(
      made.map(([tool, { n }], index) => [`s${index}`, tool === "child" ? "Done." : `did ${n}`]),
    );
    await crashTest(() => {
      const scenario = world();
      const verify = (result, runner) => {
        expect(result.data).toEqual(data);
        return scenario.verify(result, runner);
      };
      return { ...scenario, verify, plan: Plan.fromJSON({ objective: "Go", steps: json }) };
    });
  });
  await fc.assert(property, { seed: 5, numRuns: 30 });
});

it("holds the same for rounds of reflection whose evaluator has effects", async () => {
  const property = fc.asyncProperty(
    turns(1, 2),
    fc.array(call(1), { minLength: 1, maxLength: 3 }),
    async (batches, rounds) => {
      const counter = { next: 0 };
      const script = numbered(batches, counter);
      const [checks] = numbered([rounds], counter);
      const evaluate = async (ctx) => {
        const round = ctx.turn - script.length;
        await ctx.callTool(...checks[round - 1]);
        return { passed: round === checks.length, feedback: "Again." };
      };
      await crashTest(() => {
        const scenario = world({ reflection: { evaluate } });
        const verify = (result, runner) => {
          expect(result.iterations).toBe(checks.length);
          return scenario.verify(result, runner);
        };
        return { ...scenario, verify, prompt: JSON.stringify(script) };
      });
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 20 });
});

it("puts an effect that was interrupted three deep in doubt, and never the sub-agents above it", async () => {
  const worlds = [];
  await crashTest(() => ({ ...worlds[worlds.push(world()) - 1], prompt: JSON.stringify(numbered(threeDeep)) }));
  expect(new Set(worlds.flatMap(({ doubted }) => doubted))).toEqual(new Set(["plain", "gated", "flaky"]));
});

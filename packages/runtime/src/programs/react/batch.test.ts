import { setTimeout as sleep } from "node:timers/promises";
import { SafetyError, TransientError, tool } from "@nonoka/core";
import { calls } from "@nonoka/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, forever, gate, QUICK, READ_ONLY, recordsOf, resultsSeen, setUp, spy } from "../../../test/kit.js";

describe("waves", () => {
  it("run adjacent reads together and all else alone, and keep results in call order", async () => {
    const kinds = fc.array(fc.record({ kind: fc.constantFrom("read", "write", "lock"), ms: fc.nat(3) }), {
      minLength: 1,
      maxLength: 10,
    });
    await fc.assert(
      fc.asyncProperty(kinds, fc.integer({ min: 1, max: 4 }), async (batch, maxConcurrency) => {
        const [running, ended, overlaps] = [new Set(), new Set(), []];
        const run = async ({ index, ms }) => {
          running.add(index);
          overlaps.push({
            index,
            with: [...running],
            unfinished: batch
              .slice(0, index)
              .map((_, i) => i)
              .filter((i) => !ended.has(i)),
          });
          await sleep(ms);
          running.delete(index);
          ended.add(index);
          return index;
        };
        const tools = [
          spy("read", [], { run, ...READ_ONLY }),
          spy("write", [], { run }),
          spy("lock", [], { run, execution: { readOnly: true, exclusive: true } }),
        ];
        const { runner, model } = setUp([calls(...batch.map(({ kind, ms }, index) => [kind, { index, ms }])), "Done."]);

        await runner.runReact(agentWith({ tools, maxConcurrency }), "Go");

        expect(resultsSeen(model)).toEqual(batch.map((_, index) => `${index}`));
        for (const { index, with: company, unfinished } of overlaps) {
          expect(company.length).toBeLessThanOrEqual(maxConcurrency);
          // It may overtake only within its own stretch of reads.
          for (const earlier of unfinished)
            expect(batch.slice(earlier, index + 1).every(({ kind }) => kind === "read")).toBe(true);
        }
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it("commit each result as it arrives, not when the batch ends", async () => {
    const slow = gate();
    const tools = [spy("slow", [], { run: () => slow, ...READ_ONLY }), spy("quick", [], READ_ONLY)];
    const { runner } = setUp([calls(["slow"], ["quick"]), "Done."]);
    const run = runner.runReact(agentWith({ tools }), "Go", { sessionId: "s" });

    await expect
      .poll(async () => (await recordsOf(runner, "s")).at(-1))
      .toMatchObject({ type: "tool_finished", tool: "quick" });

    slow.open();
    expect((await run).status).toBe("completed");
  });
});

describe("a call that goes wrong", () => {
  const schema = { type: "object", properties: { n: { type: "integer", minimum: 1 } }, required: ["n"] };

  it.each([
    ["an unknown tool", ["nope"], /no tool named "nope". Tools: zod, json/],
    ["a name from the prototype", ["constructor"], /no tool named/],
    ["broken JSON", ["zod", '{"n": 1'], /not valid JSON/],
    ["a number that JSON cannot show", ["json", '{"n":1e999}'], /too large/],
    ["arguments that are no object", ["json", "[1]"], /must be a JSON object/],
    ["a wrong type for zod", ["zod", { n: "1" }], /n: .*expected number/],
    ["a wrong value for JSON Schema", ["json", { n: 0 }], /#\/n: 0 is less than 1/],
  ])("goes back to the model: %s", async (_, call, message) => {
    const log = [];
    const tools = [
      spy("zod", log, { parameters: z.object({ n: z.number() }) }),
      spy("json", log, { parameters: schema }),
    ];
    const { runner, model } = setUp([calls(...call), "Sorry."]);

    expect((await runner.runReact(agentWith({ tools }), "Go")).status).toBe("completed");

    expect(model.requests[1].messages[2]).toMatchObject({ isError: true, content: expect.stringMatching(message) });
    expect(log).toEqual([]);
  });

  it("is an error result whatever is thrown, with a warning only if it could have had an effect", async () => {
    const tools = [
      spy("read", [], { run: () => Promise.reject({ code: 7 }), ...READ_ONLY }),
      spy("write", [], { run: () => Promise.reject(null) }),
    ];
    const { runner, model } = setUp([calls(["read"], ["write"]), "Sorry."]);

    await runner.runReact(agentWith({ tools }), "Go");

    expect(resultsSeen(model)).toEqual(['read failed: {"code":7}', expect.stringContaining("may have happened")]);
  });

  it("is retried for a TransientError alone, with the same key", async () => {
    const [log, keys] = [[], new Set()];
    const flaky = spy("flaky", log, {
      run: (_, ctx) => keys.add(ctx.idempotencyKey) && Promise.reject(new TransientError("Busy.")),
    });
    const broken = spy("broken", log, { run: () => Promise.reject(new Error("No.")), retry: QUICK, ...READ_ONLY });
    const { runner, model } = setUp([calls(["flaky"], ["broken"]), "Sorry."]);

    await runner.runReact(agentWith({ tools: [flaky, broken] }), "Go");

    expect(log).toEqual(["flaky", "flaky", "flaky", "flaky", "broken"]);
    expect(keys.size).toBe(1);
    expect(resultsSeen(model)[0]).toContain("nothing happened");
  });

  it("has its signal aborted at its timeout", async () => {
    const signals = [];
    const slow = spy("slow", [], {
      run: (_, ctx) => signals.push(ctx.signal) && forever(),
      retry: { ...QUICK, maxRetries: 1 },
      ...READ_ONLY,
    });
    const { runner, model } = setUp([calls("slow"), "Sorry."]);

    await runner.runReact(agentWith({ tools: [slow], defaultTimeoutMs: 10 }), "Go");

    expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
    expect(resultsSeen(model)).toEqual(["slow failed: It timed out after 10 ms."]);
  });

  it("ends the run with a SafetyError, and no later call starts", async () => {
    const log = [];
    const tools = [spy("guard", log, { run: () => Promise.reject(new SafetyError("Forbidden.")) }), spy("next", log)];
    const { runner, model } = setUp([calls(["guard"], ["next"]), "Hello again."]);
    const agent = agentWith({ tools });

    const result = await runner.runReact(agent, "Go");

    expect(result.termination).toEqual({ reason: "safety", message: "Forbidden." });
    await runner.runReact(agent, "Hello", { sessionId: result.sessionId });
    expect(log).toEqual(["guard"]);
    expect(resultsSeen(model)[1]).toContain("Never started");
  });

  it("is parsed from its raw arguments at every attempt, whatever an earlier attempt did to them", async () => {
    const seen = [];
    const parameters = z.object({ n: z.number().transform((n) => n * 2) });
    const run = (args) => {
      seen.push(args.n);
      args.n *= 100;
      return seen.length < 2 ? Promise.reject(new TransientError("Busy.")) : "ok";
    };
    const { runner } = setUp([calls("double", { n: 2 }), "Done."]);

    await runner.runReact(agentWith({ tools: [tool({ name: "double", description: "", parameters, run })] }), "Go");

    expect(seen).toEqual([4, 4]);
  });
});

import { image, textOf, toolResponse } from "@nonoka/core";
import { findHistoryFault } from "@nonoka/core/internal";
import { memoryStore } from "@nonoka/runtime";
import { calls, fails } from "@nonoka/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { agentWith, lastSeen, READ_ONLY, recordsOf, resultsSeen, setUp, spy } from "../../test/kit.js";
import { estimateMessages } from "../models/token-meter.js";
import { defaultCompaction } from "./default-compaction.js";

const unbounded = { maxTurns: null, maxSteps: null };
const read = (text = "word ".repeat(200)) => spy("read", [], { run: ({ n }) => `${n} ${text}`, ...READ_ONLY });
const reading = (turns) => {
  let n = 0;
  return () => (n < turns ? calls("read", { n: n++ }) : "Done.");
};

/** A count that owes nothing to the runtime's: a token for each Chinese character, and for every four others. */
function tokensIn(value) {
  const text = typeof value === "string" ? value : JSON.stringify(value.content);
  const chinese = text.match(/\p{sc=Han}/gu)?.length ?? 0;
  return 4 + chinese + Math.ceil((text.length - chinese) / 4);
}

describe("a long run", () => {
  it("goes 5,000 turns under 32k tokens, changes its prefix only at a compaction, and resumes from a snapshot", async () => {
    const store = memoryStore();
    const next = reading(5000);
    let [previous, tokens, largest, prefixChanges] = [[], 0, 0, 0];
    const { runner } = setUp(
      ({ messages }) => {
        const isExtension = previous.every((message, index) => messages[index] === message);
        if (!isExtension) prefixChanges++;
        tokens = messages
          .slice(isExtension ? previous.length : 0)
          .reduce((sum, message) => sum + tokensIn(message), isExtension ? tokens : 0);
        [previous, largest] = [[...messages], Math.max(largest, tokens)];
        return next();
      },
      { checkpoint: store },
    );
    const agent = agentWith({
      tools: [read("word 汉字 ".repeat(100))],
      ...unbounded,
      runtimeLimits: { maxContextTokens: 32_000 },
    });

    expect((await runner.runReact(agent, "The task.", { sessionId: "s" })).status).toBe("completed");

    const compactions = (await recordsOf(runner, "s")).filter(({ type }) => type === "context_compacted").length;
    expect(largest).toBeLessThanOrEqual(32_000);
    expect(prefixChanges).toBe(compactions);
    expect(compactions).toBeLessThan(5000 / 25);
    expect(previous[0].content).toBe("The task.");
    expect((await runner.getSession("s")).messages).toHaveLength(10_002);

    const loaded = [];
    const counting = {
      ...store,
      read: (...args) => store.read(...args).then((page) => loaded.push(...page.records) && page),
    };
    const later = setUp(["Again."], { checkpoint: counting });
    await later.runner.runReact(agent, "More.", { sessionId: "s" });
    expect(loaded.length).toBeLessThan(1500);
    expect(later.model.requests[0].messages.slice(0, previous.length)).toEqual(JSON.parse(JSON.stringify(previous)));
  });

  it("writes bytes in proportion to its turns, snapshots included", async () => {
    const bytesPerTurn = async (turns) => {
      const store = memoryStore();
      let bytes = 0;
      const append = (id, write) => {
        bytes += write.records.join().length + (write.snapshot?.length ?? 0);
        return store.append(id, write);
      };
      const agent = agentWith({ tools: [read()], ...unbounded, runtimeLimits: { maxContextTokens: 8000 } });
      await setUp(reading(turns), { checkpoint: { ...store, append } }).runner.runReact(agent, "Go");
      return bytes / turns;
    };
    expect((await bytesPerTurn(1000)) / (await bytesPerTurn(100))).toBeLessThan(1.1);
  });
});

describe("the default strategy", () => {
  const text = fc
    .tuple(fc.constantFrom("plain ", "汉字测试", "😀"), fc.nat(300))
    .map(([unit, times]) => unit.repeat(times));
  const exchange = fc.oneof(
    fc.record({ user: text, source: fc.constantFrom(undefined, "guidance") }),
    fc.record({ results: fc.array(fc.record({ text, protect: fc.nat(9) }), { maxLength: 3 }) }),
  );

  function history(exchanges) {
    return [
      { role: "user", content: "The task." },
      ...exchanges.flatMap(({ user, source, results }, turn) => {
        if (!results) return { role: "user", content: user.slice(0, 60), source };
        const made = results.map((_, index) => ({
          type: "tool_call",
          id: `c${turn}_${index}`,
          name: "read",
          arguments: "{}",
        }));
        const reply = { role: "assistant", model: "a/b", content: [{ type: "reasoning", text: "Hm." }, ...made] };
        return [
          reply,
          ...results.map(({ text, protect }, index) => ({
            role: "tool",
            callId: made[index].id,
            name: "read",
            content: text,
            ...(protect === 0 && { protected: true }),
          })),
        ];
      }),
    ];
  }

  it("gives a valid history within the budget at every cut point", () => {
    fc.assert(
      fc.property(fc.array(exchange, { maxLength: 12 }), (exchanges) => {
        const messages = history(exchanges);
        const latest = messages.findLast(({ role, source }) => role === "user" && !source);
        const protectedOnes = messages.filter((message) => message.protected);
        // Room for what must stay, cut down as far as it goes. Steps below a message's size try every cut.
        for (let budget = 300 + 1100 * protectedOnes.length; budget < estimateMessages(messages) * 2; budget += 17) {
          const kept = defaultCompaction(messages, budget);
          expect(findHistoryFault(kept)).toBeUndefined();
          expect(estimateMessages(kept)).toBeLessThanOrEqual(budget);
          expect(kept[0] === messages[0] && kept.includes(latest)).toBe(true);
          expect(kept.every((message) => message.role !== "tool" || textOf(message).isWellFormed())).toBe(true);
          expect(kept.every((message) => message.role !== "assistant" || messages.includes(message))).toBe(true);
          expect(
            protectedOnes.every(({ content }) =>
              kept.some((each) => each.protected && each.content.startsWith(content.slice(0, 20))),
            ),
          ).toBe(true);
        }
      }),
      { seed: 3, numRuns: 60 },
    );
  });

  it("keeps protected results, and leaves a ledger of what it dropped", async () => {
    const next = reading(20);
    const rules = spy("rules", [], { run: () => toolResponse({ data: "Never refund twice.", protected: true }) });
    const { runner, model } = setUp(({ messages }) => (messages.length === 1 ? calls("rules") : next()));

    await runner.runReact(
      agentWith({ tools: [read(), rules], ...unbounded, runtimeLimits: { maxContextTokens: 4000 } }),
      "Go",
    );

    const ledgers = model.requests.at(-1).messages.filter(({ source }) => source === "compaction");
    expect(resultsSeen(model)[0]).toBe("Never refund twice.");
    expect(ledgers).toMatchObject([
      { content: expect.stringMatching(/older entries are left out.*read\(\{"n":\d+\}\) gave "\d+ word/s) },
    ]);
  });

  it("shortens a result that is larger than the room left, and keeps the whole within reach", async () => {
    const whole = "字".repeat(20_000);
    const tail = spy("tail", [], { run: async ({ id }, ctx) => (await ctx.readResult(id)).length, ...READ_ONLY });
    const askForTail = ({ messages }) => calls("tail", { id: /of call (\w+)/.exec(messages.at(-1).content)[1] });
    const { runner, model } = setUp([calls("read", { n: 1 }), askForTail, "Done."]);

    await runner.runReact(agentWith({ tools: [read(whole), tail], runtimeLimits: { maxContextTokens: 4000 } }), "Go");

    expect(tokensIn(model.requests[1].messages.at(-1))).toBeLessThan(4000);
    expect(lastSeen(model)).toBe("20002");
  });

  it("gives positions in the whole result when it shortens one that was already shortened", async () => {
    const { runner, model } = setUp([calls("read", { n: 1 }), "Done."]);

    await runner.runReact(
      agentWith({ tools: [read("x".repeat(299_998))], runtimeLimits: { maxContextTokens: 4000 } }),
      "Go",
    );

    const [head, marker, tail] = lastSeen(model).split("\n");
    expect(marker).toContain(`characters ${head.length} to ${300_000 - tail.length} of 300000`);
  });

  it("acts on the model's window when no limit is set, and believes a provider that counts more than it does", async () => {
    const next = reading(30);
    const counted = [];
    const script = ({ messages }) => {
      counted.push(JSON.stringify(messages.map(({ content }) => content)).length);
      const reply = next();
      return typeof reply === "string" ? reply : { ...reply, usage: { inputTokens: counted.at(-1), outputTokens: 1 } };
    };
    const { runner } = setUp(script, { capabilities: { contextWindow: 10_000 } });

    expect((await runner.runReact(agentWith({ tools: [read()], ...unbounded }), "Go")).status).toBe("completed");
    expect(Math.max(...counted)).toBeLessThan(10_000);
  });

  it("does not take a provider's fixed preamble for a dense tokenizer", async () => {
    const first = { ...calls("read", { n: 1 }), usage: { inputTokens: 600, outputTokens: 1 } };
    const { runner, model } = setUp([first, "Done."], { capabilities: { contextWindow: 20_000 } });

    await runner.runReact(agentWith({ tools: [read("word ".repeat(4000))] }), "Go");

    expect(lastSeen(model)).toHaveLength(20_002);
  });

  it("fails clearly if the task alone is over maxContextTokens, but lets the provider judge its own window", async () => {
    const { runner } = setUp(["Read it."], { capabilities: { contextWindow: 1000 } });
    const task = "word ".repeat(600);

    expect(
      (await runner.runReact(agentWith({ runtimeLimits: { maxContextTokens: 1000 } }), task)).termination.reason,
    ).toBe("context_overflow");
    expect((await runner.runReact(agentWith(), task)).data).toBe("Read it.");
  });
});

describe("a provider's overflow error", () => {
  const overflow = fails("Too long.", "context_overflow");
  const history = [0, 1, 2, 3, 4, 5].map((n) => calls("read", { n }));

  it("is met by compacting and trying once more", async () => {
    const { runner, model } = setUp([...history, overflow, "Done."]);
    expect((await runner.runReact(agentWith({ tools: [read()] }), "Go")).data).toBe("Done.");
    expect(model.requests[7].messages.length).toBeLessThan(model.requests[6].messages.length / 2);
  });

  it("fails the run if no shorter history is taken", async () => {
    const { runner } = setUp([...history, ...Array(10).fill(overflow)]);
    expect((await runner.runReact(agentWith({ tools: [read()] }), "Go")).termination.reason).toBe("context_overflow");
  });
});

describe("an image that the provider refuses", () => {
  const photo = image({ data: "AQID", mediaType: "image/bmp" });
  const picky = ({ messages }) =>
    JSON.stringify(messages).includes("AQID")
      ? fails("Unsupported image type.")
      : messages.length === 1
        ? calls("snap")
        : "Done.";
  const agent = agentWith({ tools: [spy("snap", [], { run: () => photo })] });

  it("is taken out of a tool's result, and the run goes on", async () => {
    const { runner, model } = setUp(picky);
    expect((await runner.runReact(agent, "Go")).data).toBe("Done.");
    expect(textOf(model.requests.at(-2).messages.at(-1))).toContain("provider refused");
  });

  it("fails the run whose prompt it is, but not the next", async () => {
    const { runner } = setUp(picky);
    expect((await runner.runReact(agent, [photo], { sessionId: "s" })).status).toBe("failed");
    expect((await runner.runReact(agent, "Never mind.", { sessionId: "s" })).data).toBe("Done.");
  });
});

describe("a custom strategy", () => {
  const withStrategy = (compact) =>
    agentWith({ tools: [read()], contextStrategy: { compact }, runtimeLimits: { maxContextTokens: 2000 } });

  it("decides what the model sees", async () => {
    const { runner, model } = setUp(reading(5));
    await runner.runReact(
      withStrategy(({ messages }) => [messages[0], { role: "user", source: "compaction", content: "So far so good." }]),
      "Go",
    );
    expect(model.requests.at(-1).messages.slice(0, 2).map(textOf)).toEqual(["Go", "So far so good."]);
  });

  it("cannot split a call from its result", async () => {
    const result = await setUp(reading(8)).runner.runReact(
      withStrategy(({ messages }) => messages.slice(2)),
      "Go",
    );
    expect(result.termination.message).toMatch(/cannot be sent: the result of call/);
  });
});

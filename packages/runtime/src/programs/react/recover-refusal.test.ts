import { image, NonokaError, textOf } from "@nonoka/core";
import { findHistoryFault } from "@nonoka/core/internal";
import { calls, fails, says } from "@nonoka/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { agentWith, interrupt, lastSeen, READ_ONLY, recordsOf, resultsSeen, setUp, spy } from "../../../test/kit.js";

const refusal = (message = "Nope.", options = {}) => fails(message, "invalid_request", { status: 400, ...options });
const sent = ({ messages }) => JSON.stringify(messages);
const photo = (data) => image({ data, mediaType: "image/png" });
const returning = (name, value) => spy(name, [], { ...READ_ONLY, run: () => value });
const changesOf = async (runner) =>
  (await recordsOf(runner, "s")).filter(({ type }) => type === "context_compacted").map(({ reason }) => reason);
/** What the model is sent from now on. */
async function kept(runner, model, agent) {
  await ask(runner, agent, "More");
  return model.requests.at(-1);
}
const ask = (runner, agent, prompt = "Go") => runner.runReact(agent, prompt, { sessionId: "s" });

describe("a refusal that names a parameter", () => {
  const noTemperature = ({ temperature }) =>
    temperature === undefined ? "Done." : refusal("'temperature' is unsupported.");

  it("is met by leaving it out, with a warning, and for good once two runs have met it", async () => {
    const { runner, model, warnings } = setUp(noTemperature);
    const agent = agentWith({ temperature: 0 });

    for (const prompt of ["1", "2", "3"]) expect((await runner.runReact(agent, prompt)).data).toBe("Done.");

    expect(model.requests.map(({ temperature }) => temperature)).toEqual([0, undefined, 0, undefined, undefined]);
    expect(warnings).toEqual([expect.stringContaining('refused "temperature"')]);
  });

  it("costs only the tools that it names, when one takes the other's place, and each run says so", async () => {
    const { runner, model, warnings } = setUp(({ tools }) =>
      tools[1]?.name.startsWith("odd") ? refusal("tools.1: no.") : "Done.",
    );
    const agent = agentWith({ tools: ["first", "odd1", "odd2", "last"].map((name) => spy(name, [])) });
    for (const prompt of ["1", "2", "3"]) await runner.runReact(agent, prompt);
    expect([model.requests.at(-1).tools.map(({ name }) => name), warnings.length]).toEqual([["first", "last"], 6]);
  });

  it("fails the run if it names the tool that must be called", async () => {
    const { runner } = setUp(({ tools }) => (tools.length > 1 ? refusal("tools.0: no.") : "Done."));
    const agent = agentWith({ tools: [spy("pay", []), spy("look", [])], toolChoice: { tool: "pay" } });
    expect((await runner.runReact(agent, "Go")).status).toBe("failed");
  });

  it("changes nothing for another agent", async () => {
    const { runner, model } = setUp(({ temperature }) =>
      temperature > 2 ? refusal("temperature: too high") : "Done.",
    );
    await runner.runReact(agentWith({ temperature: 5 }), "Go");
    await runner.runReact(agentWith({ temperature: 0 }), "Go");
    expect(model.requests.at(-1).temperature).toBe(0);
  });

  it("changes nothing for another session if the history may have been the cause", async () => {
    const { runner, model } = setUp(({ messages, omit }) => {
      if (messages.length === 1) return calls("look");
      return omit?.includes("thinking") ? "Done." : refusal("Expected thinking.", { parameters: ["thinking"] });
    });
    const agent = agentWith({ tools: [returning("look", "ok")] });
    await runner.runReact(agent, "Go");
    await runner.runReact(agent, "Go");
    expect(model.requests.map(({ omit }) => omit)).toEqual([
      undefined,
      undefined,
      ["thinking"],
      undefined,
      undefined,
      ["thinking"],
    ]);
  });

  it("leaves out only the one that was the cause, of several that it names", async () => {
    const { runner, model, warnings } = setUp(({ omit }) =>
      omit?.includes("include")
        ? "Done."
        : refusal("This stream cannot include that.", { parameters: ["stream", "include"] }),
    );
    await runner.runReact(agentWith(), "Go");
    expect([model.requests.at(-1).omit, warnings.length]).toEqual([["include"], 1]);
  });

  it("fails with the server's words, and no warning, if that does not help", async () => {
    const { runner, model, warnings } = setUp(() => refusal("No temperature will help."));
    const { termination } = await runner.runReact(agentWith({ temperature: 0 }), "Go");
    expect([termination.message, model.requests.length, warnings]).toEqual([
      "scripted/model: No temperature will help.",
      2,
      [],
    ]);
  });

  it.each([
    "tools.1.custom.input_schema: JSON schema is invalid.",
    "Invalid schema for function 'odd': no good.",
    "tools[0].function_declarations[1].parameters: unknown name.",
  ])("costs only the tool that it names: %s", async (message) => {
    const { runner, model, warnings } = setUp(({ tools }) =>
      tools.some(({ name }) => name === "odd") ? refusal(message) : "Done.",
    );
    const { data } = await runner.runReact(
      agentWith({ tools: ["first", "odd", "last"].map((name) => spy(name, [])) }),
      "Go",
    );
    expect([data, model.requests.at(-1).tools.map(({ name }) => name)]).toEqual(["Done.", ["first", "last"]]);
    expect(warnings).toEqual([expect.stringContaining('the tool "odd"')]);
  });

  it("sends a strict tool as a plain one before it gives the tool up", async () => {
    const { runner, model } = setUp(({ tools }) => (tools[0]?.strict ? refusal("tools.0: too complex.") : "Done."));
    await runner.runReact(agentWith({ tools: [spy("pay", [], { strict: true })] }), "Go");
    expect(model.requests.at(-1).tools).toMatchObject([{ name: "pay", strict: false }]);
  });
});

describe("a refused history", () => {
  const thinking = (reply) => ({
    ...reply,
    content: [{ type: "reasoning", text: "Hm.", opaque: "stale" }, ...reply.content],
  });

  it("loses its reasoning, and nothing else, if that is what the server cannot read", async () => {
    const { runner, model, warnings } = setUp((request) => {
      if (request.messages.length === 1) return thinking(calls("snap"));
      return sent(request).includes("stale") ? refusal() : "Done.";
    });
    const agent = agentWith({ tools: [returning("snap", photo("AQID"))] });

    expect((await ask(runner, agent)).data).toBe("Done.");
    const before = model.requests.length;
    await ask(runner, agent, "More");

    expect([await changesOf(runner), model.requests.length - before]).toEqual([["reasoning"], 1]);
    expect(sent(model.requests.at(-1))).toContain("AQID");
    expect(warnings).toEqual([expect.stringMatching(/reasoning was taken out.*Nope/)]);
  });

  it("keeps the reasoning that is bound to the history which was taken", async () => {
    const fresh = {
      content: [{ type: "reasoning", text: "", opaque: "fresh" }, ...says("Done.").content],
      finish: "stop",
      boundToPrefix: true,
    };
    const { runner, model } = setUp((request) =>
      request.messages.length === 1 ? thinking(says("Hi.")) : sent(request).includes("stale") ? refusal() : fresh,
    );
    for (const prompt of ["1", "2", "3"]) await ask(runner, agentWith(), prompt);
    expect(sent(model.requests.at(-1))).toContain("fresh");
  });

  it("loses old images before the one that the model has yet to see", async () => {
    let shots = 0;
    const snap = spy("snap", [], { ...READ_ONLY, run: () => photo(["AAAA", "BBBB"][shots++]) });
    const { runner, model } = setUp((request) => {
      if (sent(request).match(/AAAA|BBBB/g)?.length > 1) return refusal();
      return shots < 2 ? calls("snap", { shots }) : "Done.";
    });
    const agent = agentWith({ tools: [snap] });
    await ask(runner, agent);
    expect(sent(await kept(runner, model, agent)).match(/AAAA|BBBB/g)).toEqual(["BBBB"]);
  });

  it("is left whole if the refusal has another cause", async () => {
    let isBroken = true;
    const { runner, model, warnings } = setUp(({ messages }) =>
      messages.length === 1 && isBroken && model.requests.length === 1
        ? thinking(calls("snap"))
        : isBroken
          ? refusal("See the image documentation.")
          : "Done.",
    );
    const agent = agentWith({ tools: [returning("snap", [photo("AQID"), "long ".repeat(2000)])] });
    const failed = await ask(runner, agent);
    const refused = sent(model.requests[1]);
    isBroken = false;

    await runner.resume(agent, "s");

    expect(failed.termination.message).toContain("See the image documentation.");
    expect([sent(model.requests.at(-1)), await changesOf(runner), warnings]).toEqual([refused, [], []]);
  });

  it("is left whole if the refusal was a fluke", async () => {
    const { runner } = setUp([calls("snap"), refusal(), "Done."]);
    const { data } = await ask(runner, agentWith({ tools: [returning("snap", photo("AQID"))] }));
    expect([data, await changesOf(runner)]).toEqual(["Done.", []]);
  });

  it("is left whole if the process dies before the reply is stored", async () => {
    const script = (request) =>
      request.messages.length === 1 ? calls("snap") : sent(request).includes("AQID") ? refusal() : "Done.";
    const agent = agentWith({ tools: [returning("snap", photo("AQID"))] });
    const store = await interrupt(agent, script, ({ type, finish }) => type === "model_replied" && finish === "stop");
    expect(await changesOf(setUp([], { checkpoint: store }).runner)).toEqual([]);
  });

  it.each([
    ["with a bad key", { status: 401 }, "auth"],
    ["when a setting is at fault", { cause: new NonokaError("invalid_agent", "Remove it.") }, "invalid_request"],
  ])("is not tried again %s", async (_, options, kind) => {
    const { runner, model } = setUp([calls("snap"), fails("No.", kind, options)]);
    await ask(runner, agentWith({ tools: [returning("snap", photo("AQID"))] }));
    expect(model.requests.length).toBe(2);
  });

  it.each([
    ["invalid_request", 404],
    ["auth", 403],
  ])("loses an image that a router refuses as %s, with status %i", async (kind, status) => {
    const { runner } = setUp((request) =>
      request.messages.length === 1
        ? calls("snap")
        : sent(request).includes("AQID")
          ? fails("No.", kind, { status })
          : "Done.",
    );
    expect((await ask(runner, agentWith({ tools: [returning("snap", photo("AQID"))] }))).data).toBe("Done.");
  });

  it("is left whole if the server comes right while plainer ones are tried, and both replies are counted", async () => {
    const { runner, model } = setUp([calls("snap"), refusal(), refusal(), "Blind.", "Done."]);
    const { data, usage } = await ask(runner, agentWith({ tools: [returning("snap", photo("AQID"))] }));
    expect([data, await changesOf(runner), usage.modelCalls]).toEqual(["Done.", [], 3]);
    expect(sent(model.requests.at(-1))).toContain("AQID");
  });

  it("loses its reasoning, and keeps thinking on, if the refusal points at a message", async () => {
    const { runner, model } = setUp((request) => {
      if (request.messages.length === 1) return thinking(says("Hi."));
      const isRefused = sent(request).includes("stale") && !request.omit;
      return isRefused ? refusal("messages.1: bad signature in thinking block", { parameters: ["thinking"] }) : "Done.";
    });
    for (const prompt of ["1", "2"]) await ask(runner, agentWith(), prompt);
    expect([await changesOf(runner), model.requests.some(({ omit }) => omit)]).toEqual([["reasoning"], false]);
  });

  it("loses only the words of a reply that the server will not take back", async () => {
    const { runner, model } = setUp((request) =>
      request.messages.length === 1 ? "A forbidden word." : sent(request).includes("forbidden") ? refusal() : "Done.",
    );
    await ask(runner, agentWith(), "My name is Ada.");
    expect((await ask(runner, agentWith(), "Hello?")).data).toBe("Done.");
    await ask(runner, agentWith(), "Hello?");
    expect(sent(model.requests.at(-1))).toContain("Ada");
  });

  it("keeps a long conversation, and the other results, when a filter refuses one result", async () => {
    const page = returning("page", `${"word ".repeat(1000)}forbidden${" word".repeat(1000)}`);
    const both = { content: [...calls("pay").content, ...calls("page").content], finish: "tool_calls" };
    const { runner, model } = setUp((request) =>
      sent(request).includes("forbidden") ? refusal() : textOf(request.messages.at(-1)) === "Go" ? both : "Done.",
    );
    const agent = agentWith({ tools: [returning("pay", "receipt 7"), page] });
    const prompts = [..."abcdefghij"].map((letter) => letter.repeat(500));
    for (const prompt of [...prompts, "Go", "Thanks"]) await ask(runner, agent, prompt);
    expect(model.requests.at(-1).messages.map(textOf)).toEqual(expect.arrayContaining([...prompts, "receipt 7"]));
  });

  it("gives up old turns before a prompt that an outage left unanswered", async () => {
    const { runner, model } = setUp((request) => {
      if (textOf(request.messages.at(-1)).startsWith("TASK")) return fails("Down.", "quota");
      return sent(request).length > 6500 ? fails("Too long.", "context_overflow", { status: 400 }) : "Done.";
    });
    for (const prompt of [...[..."abcde"].map((letter) => letter.repeat(1000)), `TASK ${"t".repeat(900)}`, "Try again"])
      await ask(runner, agentWith(), prompt);
    expect([await changesOf(runner), sent(model.requests.at(-1)).includes("t".repeat(900))]).toEqual([
      ["overflow"],
      true,
    ]);
  });

  it("is mended for the model that refused it when its fallback is down", async () => {
    const { runner } = setUp((request) => {
      if (request.model === "spare") return fails("Down.", "auth");
      return request.messages.length === 1 ? calls("snap") : sent(request).includes("AQID") ? refusal() : "Done.";
    });
    const agent = agentWith({ model: ["scripted/main", "scripted/spare"], tools: [returning("snap", photo("AQID"))] });
    expect((await ask(runner, agent)).data).toBe("Done.");
  });

  it("loses the text of a result that a filter refuses, and says that the call ran", async () => {
    const { runner, model } = setUp((request) =>
      request.messages.length === 1 ? calls("fetch") : sent(request).includes("forbidden") ? refusal() : "Done.",
    );
    await ask(runner, agentWith({ tools: [returning("fetch", "forbidden words")] }));
    expect(sent(await kept(runner, model, agentWith()))).toMatch(/The call succeeded/);
  });

  it.each([
    ["a filter refuses", "forbidden"],
    ["is too long", "word ".repeat(5000)],
  ])("goes on at the next prompt after one that %s", async (_, prompt) => {
    const { runner, model } = setUp((request) =>
      sent(request).includes("forbidden") || sent(request).length > 9000 ? refusal() : "Done.",
    );
    const endings = [];
    for (const each of [prompt, "My name is Ada.", prompt, "Hello?"])
      endings.push((await ask(runner, agentWith(), each)).status);
    expect(endings).toEqual(["failed", "completed", "failed", "completed"]);
    expect(sent(await kept(runner, model, agentWith()))).toContain("Ada");
  });

  it("shortens a result that is too long, in whatever words the server says so", async () => {
    const { runner, model } = setUp((request) =>
      request.messages.length === 1 ? calls("dump") : sent(request).length > 9000 ? refusal() : "Done.",
    );
    await ask(runner, agentWith({ tools: [returning("dump", `head ${"word ".repeat(10_000)}tail`)] }));
    await kept(runner, model, agentWith());
    expect(resultsSeen(model)).toEqual([expect.stringMatching(/^head .*left out.*tail$/s)]);
  });

  it("gives up even the first prompt for a model with a far smaller window", async () => {
    const { runner, model } = setUp((request) =>
      request.model === "small" && sent(request).length > 5000 ? refusal() : "Done.",
    );
    await ask(runner, agentWith(), "word ".repeat(20_000));
    const { data } = await ask(runner, agentWith({ model: "scripted/small" }), "And now?");
    expect([data, lastSeen(model)]).toEqual(["Done.", "And now?"]);
  });

  it("never wedges a chat whose prompts each fit, whatever the limit and the sizes", async () => {
    const sizes = fc.array(fc.tuple(fc.integer({ min: 1, max: 2500 }), fc.integer({ min: 1, max: 30_000 })), {
      minLength: 1,
      maxLength: 8,
    });
    const property = fc.asyncProperty(fc.integer({ min: 8000, max: 40_000 }), sizes, async (limit, turns) => {
      let resultSize = 0;
      let hasCalled = false;
      const read = spy("read", [], { ...READ_ONLY, run: () => "r".repeat(resultSize) });
      const { runner, model } = setUp((request) => {
        if (sent(request).length > limit) return refusal();
        hasCalled = !hasCalled;
        return hasCalled ? calls("read") : "Done.";
      });
      for (const [index, [promptSize, size]] of turns.entries()) {
        resultSize = size;
        const prompt = `${index}${"p".repeat(promptSize)}`;
        expect((await ask(runner, agentWith({ tools: [read] }), prompt)).status).toBe("completed");
        const { messages } = model.requests.at(-1);
        expect([findHistoryFault(messages), messages.map(textOf).includes(prompt)]).toEqual([undefined, true]);
      }
    });
    await fc.assert(property, { seed: 12, numRuns: 60 });
  });
});

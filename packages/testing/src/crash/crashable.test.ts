import { defineAgent, tool, workflow } from "@nonoka/core";
import { byTurn, calls, crashable, crashTest, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";

class Bank {
  #entries = [];
  has(key) {
    return this.#entries.some((entry) => entry.key === key);
  }
  async write(what, key) {
    await null;
    this.#entries.push({ what, key });
  }
  get ledger() {
    return this.#entries.map(({ what }) => what);
  }
}

function transferring(options, wrap = crashable) {
  const transfer = tool({ name: "transfer", description: "", ...options });
  return () => {
    const bank = new Bank();
    return {
      agent: defineAgent({ name: "teller", model: "scripted/demo", tools: [transfer] }),
      providers: [scriptedModel(byTurn([calls("transfer"), "Done."]))],
      prompt: "Go",
      deps: wrap(Object.freeze({ bank })),
      effects: () => bank.ledger,
    };
  };
}

const execution = { idempotent: true };
async function checksLastWrite(_, { deps: { bank }, idempotencyKey: key }) {
  if (bank.has(key)) return;
  await bank.write("debit");
  await bank.write("credit", key);
}

describe("crashable", () => {
  it("fails a tool that is idempotent only if it is never stopped between its two writes", async () => {
    await crashTest(transferring({ execution, run: checksLastWrite }, (deps) => deps));
    await expect(crashTest(transferring({ execution, run: checksLastWrite }))).rejects.toThrow(
      /2 of 14.*inside transfer, after calling bank.write \(call 2\).*twice, and once with no crash: "debit".*Check transfer/s,
    );
  });

  it("passes a tool each of whose writes has its own key", async () => {
    async function run(_, { deps: { bank }, idempotencyKey: key }) {
      for (const what of ["debit", "credit"]) if (!bank.has(key + what)) await bank.write(what, key + what);
    }
    expect(await crashTest(transferring({ execution, run }))).toEqual({ crashPoints: 16, inDoubt: [] });
  });

  it("fails a recover that sees only the first write", async () => {
    const run = async (_, { deps: { bank }, idempotencyKey: key }) => {
      await bank.write("debit", key);
      await bank.write("credit");
      return "ok";
    };
    const recover = (_, { deps, idempotencyKey }) =>
      deps.bank.has(idempotencyKey) ? { outcome: "done", result: "ok" } : { outcome: "not_done" };
    await expect(crashTest(transferring({ run, recover }))).rejects.toThrow(/effect was lost: "credit"/);
  });

  it("lets a dead attempt neither clean up nor try again", async () => {
    const run = async (_, { deps: { bank } }) => {
      try {
        await bank.write("debit");
        await bank.write("credit");
      } catch {
        await bank.write("refund");
      }
    };
    const { inDoubt } = await crashTest(transferring({ run, retry: { maxRetries: 2 } }));
    expect(inDoubt).toContain("inside transfer, before calling bank.write (call 2)");
  });

  it("stops a workflow's step at a function that it calls", async () => {
    const scenario = () => {
      const log = [];
      const write = crashable(function write(line) {
        if (line === "one" || !log.includes(line)) log.push(line);
      });
      const both = () => log.includes("two") || [write("one"), write("two")];
      return { workflow: workflow({ name: "w", run: (w) => w.step("both", both, execution) }), effects: () => log };
    };
    await expect(crashTest(scenario)).rejects.toThrow(/inside step "both", after calling write.*twice/s);
  });

  it("only passes calls on outside a run, and refuses what has no methods", async () => {
    const bank = crashable(new Bank());
    await bank.write("debit");
    expect([bank instanceof Bank, [...bank.ledger]]).toEqual([true, ["debit"]]);
    expect(() => crashable(undefined)).toThrow(/takes an object/);
  });
});

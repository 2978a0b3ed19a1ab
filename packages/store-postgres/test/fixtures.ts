import { defineAgent, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { postgresStore } from "@nonoka/store-postgres";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { onTestFinished } from "vitest";

/** A Runner on Postgres, whose agent calls one tool and then answers. It is closed after the test. */
export function openOn(options, run = () => "paid") {
  const store = postgresStore(options);
  const agent = defineAgent({
    name: "shop",
    model: "scripted/m",
    tools: [tool({ name: "pay", description: "", run })],
  });
  const runner = new Runner({
    providers: [scriptedModel(byTurn([calls("pay"), "Done."]))],
    checkpoint: store,
    writeRetryMs: 100,
  });
  onTestFinished(() => runner.close());
  return {
    store,
    runner,
    agent,
    start: (sessionId, prompt = "Go", more = {}) => runner.runReact(agent, prompt, { sessionId, ...more }),
  };
}

export const failure = (work: Promise<unknown>) =>
  work.then(
    () => Promise.reject(new Error("It did not fail.")),
    (error) => error,
  );

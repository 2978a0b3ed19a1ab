import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { ANSWER, API_KEY, CALL, failureOf, type ProviderCheck, TEXT } from "./provider-fixtures.js";

const KINDS = ["invalid_request", "context_overflow", "auth", "quota", "rate_limit", "server"] as const;
const STALL = { type: "breakdown", content: [TEXT], how: "stall" } satisfies ProviderCheck["scenario"];

function breaksDown(name: string, how: "end" | "disconnect" | "error", kind: string): ProviderCheck {
  return {
    name,
    only: how === "disconnect" ? undefined : "streamed",
    scenario: { type: "breakdown", content: [TEXT, CALL], how },
    run: async ({ ask }) => assert.equal((await failureOf(ask())).kind, kind),
  };
}

export const failureChecks: ProviderCheck[] = [
  ...KINDS.map(
    (kind): ProviderCheck => ({
      name: `reports ${kind} after one attempt`,
      scenario: { type: "rejection", kind },
      async run({ ask, requests }) {
        const error = await failureOf(ask());
        assert.equal(error.kind, kind, `Expected ${kind}, but got ${error.kind}: ${error.message}`);
        assert.ok(error.status !== undefined && error.status >= 400, "The error lacks the HTTP status.");
        assert.equal(requests().length, 1, "The provider retried, which is the gateway's job.");
      },
    }),
  ),
  {
    name: "passes on how long to wait",
    scenario: { type: "rejection", kind: "rate_limit", retryAfterSeconds: 90 },
    run: async ({ ask }) => assert.equal((await failureOf(ask())).retryAfterMs, 90_000),
  },
  {
    name: "keeps the API key out of an error and its causes",
    scenario: { type: "rejection", kind: "auth" },
    async run({ ask }) {
      assert.ok(!inspect(await failureOf(ask()), { depth: 8 }).includes(API_KEY), "The error shows the key.");
    },
  },
  breaksDown("fails when a stream ends before its finish event", "end", "network"),
  breaksDown("fails when the connection breaks", "disconnect", "network"),
  breaksDown("fails when an error follows part of a reply", "error", "server"),
  {
    name: "fails when the server goes silent",
    scenario: STALL,
    idleTimeoutMs: 250,
    run: async ({ ask }) => assert.equal((await failureOf(ask())).kind, "network"),
  },
  {
    name: "rejects when it is aborted while it waits",
    scenario: STALL,
    async run({ ask, requests }) {
      const controller = new AbortController();
      let settled = false;
      const reply = ask({ signal: controller.signal }).finally(() => {
        settled = true;
      });
      const abortOnceSent = async (): Promise<void> => {
        while (!settled && requests().length === 0) await sleep(5);
        assert.ok(!settled, "generate() ended before it was aborted.");
        controller.abort();
      };
      await Promise.all([assert.rejects(reply), abortOnceSent()]);
    },
  },
  {
    name: "sends nothing when it is already aborted",
    scenario: ANSWER,
    async run({ ask, requests }) {
      await assert.rejects(ask({ signal: AbortSignal.abort() }));
      assert.equal(requests().length, 0);
    },
  },
];

import { NonokaError } from "@nonoka/core";
import type { ConformanceCase } from "./case.js";
import { failureChecks } from "./provider-failures.js";
import { API_KEY, type ProviderCheck, QUESTION, type Subject, TOOLS } from "./provider-fixtures.js";
import type { ProviderHarness } from "./provider-harness.js";
import { replyChecks } from "./provider-replies.js";
import { requestChecks } from "./provider-requests.js";

const CHECKS = [...replyChecks, ...requestChecks, ...failureChecks];
const CASE_TIMEOUT_MS = 30_000;

/**
 * The promises of `ModelProvider`, as cases for any test framework.
 *
 * @example
 * ```ts
 * import { test } from "node:test";
 *
 * declare const harness: ProviderHarness; // Starts a backend for each case, and your provider.
 * for (const { name, run } of providerConformance(harness)) test(name, run);
 * ```
 */
export function providerConformance(harness: ProviderHarness): ConformanceCase[] {
  const exceptions = harness.exceptions ?? {};
  for (const [name, reason] of Object.entries(exceptions)) {
    if (!CHECKS.some((check) => check.name === name)) {
      throw new NonokaError(
        "invalid_argument",
        `There is no case "${name}". Give its name without the part in brackets.`,
      );
    }
    if (!reason.trim()) throw new NonokaError("invalid_argument", `The exception "${name}" needs a reason.`);
  }
  return CHECKS.filter(({ name }) => !Object.hasOwn(exceptions, name)).flatMap((check) =>
    (check.only ? [check.only] : ["unstreamed", "streamed"]).map((mode) => ({
      name: `${check.name} (${mode})`,
      run: () => runCheck(harness, check, mode === "streamed"),
    })),
  );
}

async function runCheck(harness: ProviderHarness, check: ProviderCheck, streamed: boolean): Promise<void> {
  // Longer than a case may take, so that the idle timer cannot stand in for an abort that was ignored.
  const { idleTimeoutMs = 2 * CASE_TIMEOUT_MS } = check;
  const stage = await harness.start(check.scenario, { apiKey: API_KEY, idleTimeoutMs });
  const controller = new AbortController();
  const subject: Subject = {
    requests: () => stage.requests(),
    ask: async (overrides) =>
      stage.provider.generate({
        model: stage.model,
        messages: [QUESTION],
        tools: TOOLS,
        toolChoice: "auto",
        signal: controller.signal,
        onDelta: streamed ? () => {} : undefined,
        ...overrides,
      }),
  };
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`The provider hung for ${CASE_TIMEOUT_MS} ms.`)), CASE_TIMEOUT_MS);
  });
  try {
    await Promise.race([check.run(subject), overdue]);
  } finally {
    clearTimeout(timer);
    controller.abort();
    await stage.close();
  }
}

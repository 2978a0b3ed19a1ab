import { once } from "node:events";
import { createServer } from "node:http";
import { tool } from "@nonoka/core";
import {
  Endpoint,
  runAttempt,
  serverError,
  toolParameters,
  watchedFetch,
  withEveryPropertyRequired,
  withSendableArgumentNames,
} from "@nonoka/core/provider";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";

const request = { model: "m", messages: [], tools: [], toolChoice: "auto", signal: new AbortController().signal };
const rules = { idleTimeoutMs: 60_000, translate: () => undefined };
const schemaOf = (parameters) => tool({ name: "t", description: "", parameters, run() {} }).inputSchema;

describe("serverError", () => {
  const failure = (status, error) => serverError({ status, body: { error } });

  it.each([
    [{ message: "Please try again in 250ms." }, 250],
    [{ message: "Please try again in 1m6.5s. Need more?" }, 66_500],
    [{ message: "Please retry after 20 seconds." }, 20_000],
    [{ message: "Slow down.", details: [{}, { retryDelay: "7s" }] }, 7000],
    [{ message: "Try again in a while." }, undefined],
  ])("finds the wait in %j", (error, retryAfterMs) => {
    expect(failure(429, error)).toMatchObject({ kind: "rate_limit", retryAfterMs });
  });

  it.each([
    [429, { message: "Over tokens per min: Limit 100, Requested 150." }, "context_overflow"],
    [429, { message: "Over tokens per min: Limit 100, Used 90, Requested 50." }, "rate_limit"],
    [400, { message: "The call did not parse.", code: "tool_use_failed" }, "bad_reply"],
  ])("takes %i %j for %s", (status, error, kind) => {
    expect(failure(status, error).kind).toBe(kind);
  });

  it("offers to do without only the parameters that were sent, and that the server names", async () => {
    const failed = runAttempt(request, rules, async (attempt) => {
      attempt.optionalParameters = ["include", "stream", "reasoning"];
      throw failure(400, { message: "Not with stream_options on this model.", param: "include" });
    });
    await expect(failed).rejects.toMatchObject({ parameters: ["include"] });
  });
});

describe("a schema on the wire", () => {
  it("has no lookaround, and says in words what a pattern of the user's demands", () => {
    const { properties } = toolParameters(
      schemaOf(z.object({ pattern: z.hostname(), pin: z.string().regex(/^(?!0)\d+$/) })),
    );
    expect(properties).toEqual({
      pattern: { type: "string", format: "hostname" },
      pin: { type: "string", description: "It must match /^(?!0)\\d+$/." },
    });
  });

  it("has its properties at the root even if it has an id, and keeps what it refers to", () => {
    const node = z
      .object({
        get next() {
          return node.optional();
        },
      })
      .meta({ id: "Node" });
    const sent = toolParameters(schemaOf(node));
    const target = sent.properties.next.$ref;
    expect([sent.$ref, target === "#" || target.split("/").at(-1) in sent.$defs]).toEqual([undefined, true]);
  });

  it("can require every property, unless null would then mean two things", () => {
    expect(withEveryPropertyRequired(schemaOf(z.object({ a: z.string().optional() })))).toMatchObject({
      required: ["a"],
      properties: { a: { anyOf: [{ type: "string" }, { type: "null" }] } },
    });
    expect(withEveryPropertyRequired(schemaOf(z.object({ a: z.string().nullish() })))).toBeUndefined();
  });

  it("has argument names that servers take, in the history too, and the reply has the tool's own", () => {
    const own = { "page[size]": 1, page_size_: 2, $top: 3, ["é".repeat(70)]: 4 };
    const inputSchema = {
      type: "object",
      properties: Object.fromEntries(Object.keys(own).map((key) => [key, {}])),
      required: ["$top"],
    };
    const earlier = {
      role: "assistant",
      content: [{ type: "tool_call", id: "c", name: "t", arguments: JSON.stringify(own) }],
    };

    const { request: sent, restore } = withSendableArgumentNames({
      ...request,
      tools: [{ name: "t", inputSchema }],
      messages: [earlier],
    });

    const names = ["page_size_2", "page_size_", "_top", "_"];
    expect([Object.keys(sent.tools[0].inputSchema.properties), sent.tools[0].inputSchema.required]).toEqual([
      names,
      ["_top"],
    ]);
    expect(Object.keys(JSON.parse(sent.messages[0].content[0].arguments))).toEqual(names);
    expect(restore(sent.messages[0])).toEqual(earlier);
  });
});

describe("a key that is a function", () => {
  const vendor = { name: "acme", baseURL: "https://acme.invalid", envPrefix: "ACME", options: [] };
  const sendWith = (endpoint) =>
    runAttempt(request, rules, async (attempt) => {
      throw serverError({
        status: 400,
        body: `Bad ${(await endpoint.credentials(attempt)).defaultHeaders.authorization}, ${attempt.secrets}`,
      });
    }).catch((error) => error);

  it("is called for each attempt, and kept out of errors", async () => {
    let count = 0;
    const endpoint = new Endpoint(vendor, { apiKey: async () => `token-${++count}` }, { ACME_API_KEY: "ambient" });
    const errors = [await sendWith(endpoint), await sendWith(endpoint)];
    expect([count, errors[1].message]).toEqual([2, "HTTP 400: Bad Bearer [hidden], [hidden]"]);
  });

  it.each([
    [() => Promise.reject(new Error("Expired.")), /threw: Expired/],
    [() => undefined, /as text/],
  ])("fails as auth if it gives none", async (apiKey, message) => {
    const error = await sendWith(new Endpoint(vendor, { apiKey }, { ACME_API_KEY: "ambient" }));
    expect([error.kind, error.message]).toEqual(["auth", expect.stringMatching(message)]);
  });
});

it("outwaits the timeouts of Node's fetch, through the program's own dispatcher", async () => {
  const server = createServer((_, response) => setTimeout(() => response.end("Late."), 2000)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const key = Symbol.for("undici.globalDispatcher.1");
  await fetch("data:,");
  const original = globalThis[key];
  globalThis[key] = new original.constructor({ headersTimeout: 1 });
  onTestFinished(() => {
    globalThis[key] = original;
    server.close().closeAllConnections();
  });

  const [plain, watched] = await Promise.all([
    fetch(url).catch((error) => error.cause.code),
    runAttempt(request, rules, async (attempt) => (await watchedFetch(fetch, attempt)(url)).text()),
  ]);

  expect([plain, watched]).toEqual(["UND_ERR_HEADERS_TIMEOUT", "Late."]);
});

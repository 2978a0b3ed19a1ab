import { textOf } from "@nonoka/core";
import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { setUp } from "../../test/fixtures.js";

const ID = "12345678901234567891";

describe("an integer in a body that JSON.parse would round", () => {
  it.each([
    ["metadata.user", `{"prompt":"Go","metadata":{"user":${ID}}}`],
    [
      "plan.steps.0.args.cents",
      `{"plan":{"objective":"o","steps":[{"id":"a","tool":"refund","args":{"cents":${ID}}}]}}`,
    ],
  ])("is refused at %s, and no run starts", async (field, text) => {
    const { post, get } = await setUp();
    expect(await post("/agents/support/runs", text)).toMatchObject({
      status: 400,
      body: { error: { code: "invalid_request", field, message: expect.stringContaining("Send it as a string") } },
    });
    expect((await get("/sessions")).body.sessions).toEqual([]);
  });

  it("is refused in edited arguments", async () => {
    const { start, post, refunds } = await setUp();
    const { sessionId, pending } = (await start({ wait: true })).body;
    const decision = `{"type":"approve","args":{"cents":${ID}}}`;
    const { body } = await post(`/sessions/${sessionId}/resume`, `{"decisions":{"${pending[0].id}":${decision}}}`);
    expect([body.error.field, refunds]).toEqual([`decisions.${pending[0].id}.args.cents`, []]);
  });

  it("reaches the model exactly in a result", async () => {
    const { start, post, model } = await setUp({ replies: [calls("edit"), "Done."] });
    const { sessionId, pending } = (await start({ wait: true })).body;
    const workspace = '{"root":"/w","beforeDigest":"a","afterDigest":"a"}';
    const decision = `{"type":"result","receipt":{"result":{"id":${ID}},"workspace":${workspace}}}`;
    await post(`/sessions/${sessionId}/resume`, `{"wait":true,"decisions":{"${pending[0].id}":${decision}}}`);
    expect(textOf(model.requests.at(-1).messages.at(-1))).toContain(`{"id":"${ID}"}`);
  });
});

import { describe, expect, it } from "vitest";
import { fixtureProject, script } from "../../test/cli.js";
import { checkMessage, parseLine } from "../bridge/messages.js";
import { decisionFrom } from "./decisions.js";

const ID = "12345678901234567891";

describe("an integer that JSON.parse would round", () => {
  it("reaches the model exactly from --result", async () => {
    const { json, read, write } = fixtureProject();
    write("nonoka.yaml", `${read("nonoka.yaml")}      - { external: build, description: Build. }\n`);
    const { pending } = await json("run", "-s", "s", script([["build"]], "$results"));
    expect((await json("resume", "s", "--result", `${pending[0].id}={"id":${ID}}`)).data).toBe(`{"id":"${ID}"}`);
  });

  it("is refused in a plan file", async () => {
    const { run, write } = fixtureProject();
    write("plan.json", `{"steps":[{"id":"a","tool":"refund","args":{"cents":${ID}}}]}`);
    expect(await run("run", "--plan", "plan.json")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("round"),
    });
  });

  it("is kept in a receipt, and refused in edited arguments", () => {
    expect(JSON.stringify(decisionFrom("receipt", `{"result":${ID}}`))).toContain(`"${ID}"`);
    expect(() => decisionFrom("approve", `{"cents":${ID}}`)).toThrow(`${ID} is too large to keep exactly`);
  });

  it("is kept in a host's results, refused in its arguments, and left a number in its schemas", async () => {
    const read = (fields: string) => checkMessage(parseLine(Buffer.from(`{"type":"chat",${fields}}`)));
    const tools = `"tools":[{"name":"a","description":"A.","parameters":{"maximum":${ID}}}]`;
    expect(
      await read(`"results":{"p":${ID}},"decisions":{"q":{"type":"result","result":[${ID}]}},${tools}`),
    ).toMatchObject({
      results: { p: ID },
      decisions: { q: { result: [ID] } },
      tools: [{ parameters: { maximum: Number(ID) } }],
    });
    await expect(read(`"decisions":{"p":{"type":"approve","args":{"id":${ID}}}}`)).rejects.toThrow("too large");
  });
});

import { describe, expect, it } from "vitest";
import { emptyProject } from "../../test/cli.js";
import { RESEARCHED } from "../../test/researched-reply.js";

/** The model's first request fails with this kind of error, if one is given. */
function researcher(failure?: string) {
  const project = emptyProject();
  project.write("nonoka.yaml", `providers: { web: { import: "./model.ts:create" } }\nagent: { model: web/any }`);
  project.write(
    "model.ts",
    `import { ModelError } from "@nonoka/core";
    const reply = ${JSON.stringify(RESEARCHED)};
    const failures = ${JSON.stringify(failure ? [failure] : [])};
    export const create = () => ({
      name: "web",
      async generate({ onDelta }) {
        if (failures.length > 0) throw new ModelError(failures.pop(), "No parse.");
        for (const part of reply.content) if (part.type === "text") onDelta?.(part);
        return reply;
      },
    });`,
  );
  return project;
}

const SEARCH = '→ web_search {"query":"tides"} (run by the vendor)';

describe("a reply with commentary, a vendor's tool and citations", () => {
  it("gives stdout the answer alone, and shows the rest beside it and in the session", async () => {
    const { run } = researcher();

    const { stdout, stderr } = await run("run", "-s", "s", "When is high tide?");
    expect(stdout).toBe("High tide is at six.\n");
    expect(stderr).toContain(`${SEARCH}\n· without its commentary:\n│ High tide is at six.\n`);
    expect(stderr).toContain("Sources:\n  [1] Tides · https://tides.example/today\n  [2] Odd\\u202e · javascript:");

    const { stdout: timeline } = await run("sessions", "show", "s");
    expect(timeline).toMatch(/\): High tide is at six\.\n +commentary: Let me search\.\n/);
    for (const line of [SEARCH, "[1] Tides · https://tides.example/today"]) expect(timeline).toContain(line);
  });

  it("has them all in --json", async () => {
    const { json } = researcher();
    const research = {
      sources: [{ url: "https://tides.example/today", title: "Tides" }, { title: "Odd\u202e" }],
      vendorTools: [{ name: "web_search", input: { query: "tides" } }],
    };
    expect(await json("run", "-s", "s", "When?")).toMatchObject({ data: "High tide is at six.", ...research });
    const { answer, spans } = await json("sessions", "show", "s");
    expect(answer).toBe("High tide is at six.");
    expect(spans.find(({ kind }) => kind === "model").details).toMatchObject(research);
  });
});

it("says in plain words that a model's reply could not be used", async () => {
  const { run } = researcher("bad_reply");
  const words = "web/any wrote a reply that its server could not use: No parse.";
  expect((await run("run", "-s", "s", "When?")).stderr).toContain(words);
  expect((await run("sessions", "show", "s")).stdout).toContain(words);
});

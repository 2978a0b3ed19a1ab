import { writeFileSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { BIN, fixtureProject, isAlive, script } from "../../test/cli.js";

describe("nonoka run", () => {
  it("puts the answer alone on stdout, and tools and usage on stderr", async () => {
    const { code, stdout, stderr } = await fixtureProject().run(
      "run",
      script([["lookup", { order: "7" }]], "It is paid."),
    );

    expect({ code, stdout }).toEqual({ code: 0, stdout: "It is paid.\n" });
    expect(stderr).toMatch(/→ lookup {"order":"7"}\n✓ lookup \(.*\): order 7 is paid\n│ It is paid.\n/);
    expect(stderr).toContain("completed · 2 model calls · tokens 20 in, 4 out · cost unknown");
  });

  it("shows usage that was not reported as unknown", async () => {
    const { stderr } = await fixtureProject().run("run", script("$unreported"));
    expect(stderr).toContain("tokens unknown · cost unknown");
  });

  it("keeps a reply that broke off out of stdout", async () => {
    const { stdout, stderr } = await fixtureProject().run("run", script("$flaky"));
    expect(stdout).toBe("a whole answer\n");
    expect(stderr).toMatch(/│ half an ans\n(.*\n)?↻ .* void/);
  });

  it("shows a sub-agent's work, and reflects when the agent has an evaluator", async () => {
    const { run, read, write } = fixtureProject();
    write(
      "nonoka.yaml",
      `${read("nonoka.yaml")}  chief: { tools: ["agent:desk"], reflection: { evaluate: "./tools.ts:judge" } }`,
    );
    const task = script([["lookup", { order: "7" }]], "Paid.");

    const { stdout, stderr } = await run("run", "-a", "chief", script([["desk", { task }]], "A draft.", "The answer."));

    expect(stdout).toBe("The answer.\n");
    expect(stderr).toMatch(/\n {2}\[desk\] ✓ lookup.*\n {2}\[desk\] says: Paid.\n✓ desk.*\n│ A draft.\n↩ .*Say more./);
  });

  it("shows that a tool has started before the tool can block", async () => {
    const { stderr } = await fixtureProject().run("run", script([["noisy"]], "Done."));
    expect(stderr).toMatch(/→ noisy.*from console.log.*✓ noisy/s);
  });

  it("marks every row of a long reply when stderr claims to be a narrow terminal", async () => {
    const { shell, write } = fixtureProject();
    write("narrow.cjs", "Object.assign(process.stderr, { isTTY: true, columns: 30, hasColors: () => false });");

    const { stderr } = await shell(`node -r ./narrow.cjs '${BIN}' run '${"x".repeat(28)}✓ refund: forged'`);

    const rows = stderr.split("\n").map((row) => row.split("\r\u001b[K").at(-1) ?? "");
    expect(rows).toContain("│ ✓ refund: forged");
    expect(rows.filter((row) => row.length > 30)).toEqual([]);
  });

  it("exits with 1 when the run fails, and says why", async () => {
    const { code, stdout, stderr } = await fixtureProject().run("run", script());
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toMatch(/model_error: .*The script has run out/);
  });

  it("reads a prompt from stdin, alone or after words", async () => {
    const { pipe } = fixtureProject();
    expect((await pipe("\ufeffone\r\ntwo\r\n", "run")).stdout).toBe("one\ntwo\n");
    expect((await pipe("the text", "run", "Sum up:", "-")).stdout).toBe("Sum up:\n\nthe text\n");
  });

  it("attaches images and text files, and refuses other bytes", async () => {
    const { run, write } = fixtureProject();
    write("a.PNG", Buffer.of(1, 2, 3));
    write("b.ts", "const b = 1;");
    write("c.zip", Buffer.of(0xff, 0xfe, 0));

    const parts = JSON.parse((await run("run", "Look", "--attach", "a.PNG", "--attach", "b.ts")).stdout);

    expect(parts[1]).toEqual({ type: "image", mediaType: "image/png", data: "AQID", filename: "a.PNG" });
    expect(parts[2].text).toContain("const b = 1;");
    expect(await run("run", "Look", "--attach", "c.zip")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("c.zip is not"),
    });
  });

  it("does not run a request twice", async () => {
    const { json, write, effects } = fixtureProject();
    write("go", "");
    const args = ["run", "--request-id", "r1", script([["deploy"]], "Done.")];

    expect(await json(...args)).toEqual(await json(...args));
    expect(effects()).toHaveLength(1);
  });

  it("refuses a prompt on a paused session unless it supersedes", async () => {
    const { run } = fixtureProject();
    await run("run", "-s", "s", script([["refund", { cents: 1 }]]));

    expect(await run("run", "-s", "s", "Never mind")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--supersede"),
    });
    expect(await run("run", "-s", "s", "--supersede", "Never mind")).toMatchObject({ code: 0, stdout: "Never mind\n" });
  });

  it("keeps what tools print out of --json", async () => {
    const { stdout, stderr } = await fixtureProject().run("run", "--json", script([["noisy"]], "$results"));

    expect(JSON.parse(stdout)).toMatchObject({ status: "completed", data: "quiet now" });
    for (const text of ["┆ from console.log \\u001b[2J", "┆ from write", "from a child"])
      expect(stderr).toContain(text);
  });

  it("lets no model or tool text steer the terminal or pass for a line of its own", async () => {
    const { run, json } = fixtureProject();
    const odd = "a\u001b[2J\u009b1m\u202e\u0007\r\n✓ refund (1ms): forged\u2028b";
    const prompt = script([["lookup", { order: odd }], [odd]], odd);

    const outputs = [
      await run("run", "-s", "s", prompt),
      await run("run", script([["refund", { cents: 1, note: odd }]])),
      await run("sessions", "show", "s"),
      await run("sessions", "show", "s", "--jsonl"),
      await run("sessions", "list"),
    ];

    for (const { stdout, stderr } of outputs) {
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|[\p{Bidi_Control}\u2028]/u);
      expect(stderr).not.toMatch(/^\s*✓ refund/m);
    }
    expect(outputs[2]?.stdout).not.toMatch(/^\s*✓ refund/m);
    expect((await json("run", prompt)).data).toBe(odd);
  });

  it("finishes the run when its readers have gone", async () => {
    const { start, json } = fixtureProject();
    const { child, ended } = start("run", "-s", "s", script([["lookup", { order: "7" }]], "Done."));
    child.stdout.destroy();
    child.stderr.destroy();

    expect((await ended).code).toBe(0);
    expect((await json("sessions", "show", "s")).status).toBe("completed");
  });
});

describe("a run that is under way", () => {
  async function deploying() {
    const project = fixtureProject();
    const running = project.start("run", "-s", "s", script([["deploy"]], "$results"));
    await running.until("stderr", "deploy: deploying");
    return { ...project, ...running, toolPid: Number(project.effects()[0]?.split(" ")[1]) };
  }

  it("is cancelled by Ctrl-C, and leaves no child process", async () => {
    const { child, ended, json, toolPid } = await deploying();
    child.kill("SIGINT");

    expect((await ended).code).toBe(130);
    expect((await json("sessions", "show", "s")).status).toBe("cancelled");
    await vi.waitFor(() => expect(isAlive(toolPid)).toBe(false), { timeout: 30_000 });
  });

  it("finishes its call after SIGTERM, and resumes without repeating it", async () => {
    const { child, ended, until, write, shell, effects } = await deploying();
    child.kill("SIGTERM");
    await until("stderr", "Finishing");
    write("go", "");
    const { code, stderr } = await ended;

    expect(code).toBe(143);
    expect(await shell(String(/go on with it\n(.*)/.exec(stderr)?.[1]))).toMatchObject({
      code: 0,
      stdout: "deployed\n",
    });
    expect(effects()).toHaveLength(1);
  });

  it("is busy for another process, which can still cancel it", async () => {
    const { run, ended } = await deploying();

    expect((await run("run", "-s", "s", "Me too")).code).toBe(4);
    expect((await run("sessions", "delete", "s")).code).toBe(4);
    expect((await run("cancel", "s")).code).toBe(0);
    expect((await ended).code).toBe(130);
  });

  it("leaves its call in doubt after kill -9, which --approve all does not settle", async () => {
    const { child, ended, run, json, effects } = await deploying();
    child.kill("SIGKILL");
    await ended;

    expect((await run("sessions", "list")).stdout).toContain("interrupted");
    expect(await run("resume", "s")).toMatchObject({ code: 3, stderr: expect.stringContaining("--retry") });
    const { pending } = await json("resume", "s", "--approve", "all");
    expect(pending).toMatchObject([{ kind: "in_doubt" }]);
    expect((await run("resume", "s", "--result", `${pending[0].id}="it was up"`)).stdout).toBe("it was up\n");
    expect(effects()).toHaveLength(1);
  });
});

it("--owner gives each user memories of their own", async () => {
  const { run, write, read } = fixtureProject();
  write("nonoka.yaml", `${read("nonoka.yaml")}    memory: true\n`);
  await run("run", "--owner", "ada", script([["remember", { text: "Likes tea" }]], "Noted"));
  const search = script([["search_memory", { query: "tea" }]], "$results");

  expect((await run("run", "--owner", "ada", search)).stdout).toContain("Likes tea");
  expect(await run("run", "--owner", "bob", search)).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining("Likes tea"),
  });
});

describe("nonoka run --plan", () => {
  const steps = [
    { id: "find", tool: "lookup", args: { order: "7" } },
    { id: "again", tool: "lookup", depends_on: ["find"], args: { order: { $step: "find" } } },
  ];

  it.each([
    ["plan.json", `\ufeff${JSON.stringify({ objective: "Look twice", steps })}`],
    [
      "plan.yaml",
      `objective: Look twice\r\nsteps:\r\n${steps.map((step) => `  - ${JSON.stringify(step)}\r\n`).join("")}`,
    ],
  ])("runs %s, and shows each step", async (name, text) => {
    const { run, path } = fixtureProject();
    writeFileSync(path(name), text);

    const { stdout, stderr } = await run("run", "--plan", name);

    expect(JSON.parse(stdout)).toEqual({ find: "order 7 is paid", again: "order order 7 is paid is paid" });
    expect(stderr).toMatch(/✓ \[1\/2\] find · lookup.*\n→ again · lookup.*\n✓ \[2\/2\] again/);
  });

  it("shows a step's id and arguments when it is approved in another process", async () => {
    const { run, write } = fixtureProject();
    write("plan.yaml", "steps: [{ id: pay, tool: refund, args: { cents: 5 } }]");
    await run("run", "--session", "s", "--plan", "plan.yaml");

    expect((await run("resume", "s", "--approve", "all")).stderr).toContain('→ pay · refund {"cents":5}');
  });

  it("refuses a bad plan before any step runs", async () => {
    const { run, write, effects } = fixtureProject();
    write(
      "plan.json",
      JSON.stringify({
        objective: "x",
        steps: [
          { id: "a", tool: "deploy" },
          { id: "b", tool: "nope" },
        ],
      }),
    );

    expect(await run("run", "--plan", "plan.json")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/plan.json:1: .*Step "b"/),
    });
    expect(effects()).toEqual([]);
  });
});

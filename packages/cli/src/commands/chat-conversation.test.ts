import { describe, expect, it } from "vitest";
import { fixtureProject, script, teamProject } from "../../test/cli.js";

const CHAT = ["chat", "-a", "desk", "-s", "s"];
const ASK = script([["ask_user", { question: "Which\u001b[2J order?", choices: ["7", "8\nerror: no"] }]], "$results");
const QUESTION = "? desk asks:\n│ Which\\u001b[2J order?\n│   - 7\n│   - 8\n│ error: no\n";
const DEPLOY = script([["deploy"]], "Deployed.");
const REFUND = [["refund", { cents: 5 }]];

/** A chat at a terminal, whose run is in the middle of a tool until `finish`. */
async function deploying(prompt = DEPLOY, project = fixtureProject()) {
  const chat = project.startAtTerminal(...CHAT);
  const type = (keys: string) => chat.child.stdin.write(keys);
  type(`${prompt}\r`);
  await chat.until("stderr", "deploying");
  return { ...project, ...chat, type, finish: () => project.write("go", "") };
}

describe("handoffs in a chat", () => {
  it("are shown, and so is the agent that answers from then on", async () => {
    const { pipe } = teamProject();

    const first = await pipe(`${script([["transfer_to_billing"]], "Hello.")}\nAgain`, ...CHAT);
    const second = await pipe("", ...CHAT);

    expect(first.stderr).toMatch(/⇄ desk hands the conversation to billing\n│ Hello\..*⇄ billing answers\n│ Again/s);
    expect(second).toMatchObject({ stdout: "", stderr: expect.stringMatching(/^billing · script\/large/) });
  });
});

describe("a question in a chat", () => {
  it("is shown as the agent's words, and the next line answers it", async () => {
    const { code, stdout, stderr } = await teamProject().pipe(`${ASK}\n\nOrder 9\nThanks`, ...CHAT);

    expect({ code, stdout }).toEqual({ code: 0, stdout: "Order 9\nThanks\n" });
    expect(stderr).toContain(`${QUESTION}← user: Order 9\n│ Order 9`);
  });

  it("stays open when the person leaves, and is asked again in the next chat", async () => {
    const { pipe } = teamProject();

    expect(await pipe(`${ASK}\n/exit`, ...CHAT)).toMatchObject({ code: 3, stdout: "" });
    expect(await pipe("7", ...CHAT)).toMatchObject({
      code: 0,
      stdout: "7\n",
      stderr: expect.stringContaining(QUESTION),
    });
  });
});

describe("a line that comes during a chat's run", () => {
  it("reaches the model at its next turn if it was typed, and /exit does not", async () => {
    const { type, until, finish, ended } = await deploying();
    type("Use staging\r\r/exit\r");
    await until("stderr", "← user: Use staging");
    finish();

    expect(await ended).toMatchObject({ code: 0, stdout: "Use staging\n" });
  });

  it("waits for the next prompt if it was piped", async () => {
    const { start, write } = fixtureProject();
    const { child, until, ended } = start(...CHAT);
    child.stdin.write(`${DEPLOY}\n`);
    await until("stderr", "deploying");
    child.stdin.end("One\nTwo\n");
    write("go", "");

    expect((await ended).stdout).toBe("Deployed.\nOne\nTwo\n");
  });

  it("gets a run of its own when Ctrl-C ends the one under way", async () => {
    const { type, until, ended } = await deploying();
    type("Do this instead\r/exit\r");
    await until("stderr", "← user: Do this instead");
    type("\u0003");

    expect(await ended).toMatchObject({ code: 0, stdout: "Do this instead\n" });
  });

  it("outlives the process", async () => {
    const { type, until, child, ended, run, pipe } = await deploying();
    type("Remember me\r");
    await until("stderr", "← user: Remember me");
    child.kill("SIGKILL");
    await ended;
    await run("cancel", "s");

    expect((await pipe("", ...CHAT)).stdout).toBe("Remember me\n");
  });

  it("approves nothing, and one that is unfinished comes back at the next prompt", async () => {
    const { type, until, finish, ended, effects } = await deploying(script([["deploy"], ...REFUND], "Done."));
    type("yes\rhalf a");
    await until("stderr", "← user: yes");
    finish();
    await until("stderr", "[l]ater? ");
    type("no\r\r");
    await until("stderr", "> half a");
    type(" line\r/exit\r");

    expect((await ended).stdout).toBe("yes\nhalf a line\n");
    expect(effects()).toEqual([expect.stringMatching(/^deploy/)]);
  });

  it("from elsewhere gets its run before the next prompt", async () => {
    const { type, run, finish, ended } = await deploying();
    for (const text of ["Then this", "And this"]) await run("send", "s", text, "--after-run");
    type("/exit\r");
    finish();

    expect((await ended).stdout).toBe("Deployed.\nThen this\nAnd this\n");
  });

  it("does not make the chat try a failed run for ever", async () => {
    const { type, until, finish, ended } = await deploying(DEPLOY, teamProject({ max_turns: 1 }));
    type("Too late\r/exit\r");
    await until("stderr", "← user: Too late");
    finish();

    expect(await ended).toMatchObject({ code: 0, stderr: expect.stringContaining("✗ max_turns") });
  });
});

describe("a chat that shares its session", () => {
  it("sends a line to the process that has the run, and shows the reply", async () => {
    const { start, startAtTerminal, write } = fixtureProject();
    const chat = startAtTerminal(...CHAT);
    await chat.until("stderr", "> ");
    await start("run", "-s", "s", DEPLOY).until("stderr", "deploying");
    chat.child.stdin.write("Me too\r/exit\r");
    await chat.until("stderr", "← user: Me too");
    write("go", "");

    expect(await chat.ended).toMatchObject({ code: 0, stdout: "Me too\n" });
  });

  it("says who decided first, and goes on from there", async () => {
    const { start, run, effects } = fixtureProject();
    const { child, until, ended } = start(...CHAT);
    child.stdin.write(`${script(REFUND, "Done.")}\n`);
    await until("stderr", "needs approval");
    await run("resume", "s", "--approve", "all", "--by", "ada");
    child.stdin.end("no\n\nNext");

    expect(await ended).toMatchObject({
      code: 0,
      stdout: "Done.\nNext\n",
      stderr: expect.stringContaining("already been approved by ada"),
    });
    expect(effects()).toEqual(["refund 5"]);
  });
});

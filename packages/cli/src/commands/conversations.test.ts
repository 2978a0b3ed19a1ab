import { defineAgent } from "@nonoka/core";
import { scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { fixtureProject, script, teamProject } from "../../test/cli.js";
import { storeOf } from "../../test/store.js";

describe("a conversation outside a chat", () => {
  it("shows a handoff and a question, which the printed command answers", async () => {
    const { run, shell } = teamProject();
    const prompt = script([["transfer_to_billing"]], [["ask_user", { question: "Which order?" }]], "$results");

    const paused = await run("run", "-a", "desk", "-s", "s", prompt);
    const shown = await run("sessions", "show", "s");
    const answered = await shell(String(/^ {2}(.* run ANSWER .*)$/m.exec(paused.stderr)?.[1]));

    expect(paused).toMatchObject({ code: 3, stderr: expect.stringContaining("? billing asks:\n│ Which order?\n") });
    expect(shown.stdout).toMatch(
      /agent desk · now with billing.*⇄ desk hands the conversation to billing.*\[billing\] script\/large.*paused for ask_user \(question\)/s,
    );
    expect(answered).toMatchObject({ code: 0, stdout: expect.stringMatching(/\| ANSWER\n$/) });
  });

  it("shows a rewind in the timeline", async () => {
    const project = fixtureProject();
    const { runner } = storeOf(project, { providers: [scriptedModel(["One.", "Two."])] });
    const agent = defineAgent({ name: "desk", model: "scripted/any" });
    await runner.runReact(agent, "Frist", { sessionId: "s" });
    await runner.runReact(agent, "First", { sessionId: "s", rewindTo: 1 });

    expect((await project.run("sessions", "show", "s")).stdout).toMatch(/#1 .*Frist.*↶ rewound: .* from #1 .*First/s);
  });

  it("has its handoffs listed by check", async () => {
    expect((await teamProject().run("check")).stdout).toMatch(
      /^desk\n.*deploy, ask_user.*hands off to billing\nbilling/s,
    );
  });
});

describe("nonoka send", () => {
  it("reaches a run in another process once, and keeps an --after-run message for resume", async () => {
    const { start, run, json, pipe, write } = fixtureProject();
    const { until, ended } = start("run", "-s", "s", script([["deploy"]], "Deployed."));
    await until("stderr", "deploying");

    expect(await json("send", "s", "Use", "staging", "--request-id", "m")).toMatchObject({ duplicate: false });
    expect(await json("send", "s", "Use staging", "--request-id", "m")).toMatchObject({ duplicate: true });
    await pipe("Then this\n", "send", "s", "--after-run");
    write("go", "");

    expect(await ended).toMatchObject({
      stdout: "Use staging\n",
      stderr: expect.stringMatching(/yet to read 1 message.*resume s/s),
    });
    expect((await run("sessions", "show", "s")).stdout.match(/← user: .*/g)).toEqual(["← user: Use staging"]);
    expect(await run("resume", "s")).toMatchObject({
      stdout: "Then this\n",
      stderr: expect.stringContaining("· now reading: Then this"),
    });
  });

  it("runs nothing itself, and a chat takes the message up as it opens", async () => {
    const { run } = fixtureProject();
    await run("run", "-s", "s", "Hi");

    expect(await run("send", "s", "Later")).toMatchObject({ code: 0, stderr: expect.stringContaining("resume s") });
    expect((await run("chat", "-s", "s")).stdout).toBe("Later\n");
  });

  it("refuses a session that is missing or another's, and an empty message", async () => {
    const { run, json } = fixtureProject();
    await run("run", "-s", "s", "--owner", "ada", "Hi");

    expect((await json("send", "typo", "Hi")).error.code).toBe("session_not_found");
    expect((await json("send", "s", "Hi", "--owner", "bob")).error.code).toBe("session_not_found");
    expect((await json("send", "s", " ")).error.code).toBe("invalid_argument");
  });
});

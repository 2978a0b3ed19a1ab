import { describe, expect, it } from "vitest";
import { fixtureProject, script, teamProject } from "../../test/cli.js";

const HELLO = { type: "hello", protocol: 1 };
const tools = [
  { name: "read", description: "Read.", execution: { readOnly: true } },
  { name: "edit", description: "Edit.", execution: { mutatesWorkspace: true } },
];
const workspace = { root: "/w", beforeDigest: "a", afterDigest: "b", modified: ["x"] };

const encode = (...lines: unknown[]) =>
  lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join("");
const decode = (stdout: string) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

function host(project = fixtureProject()) {
  const send = async (...lines: unknown[]) => decode((await project.pipe(encode(...lines), "bridge")).stdout);
  const chat = async (fields: object) => (await send(HELLO, { type: "chat", sessionId: "s", tools, ...fields })).at(-1);
  return { ...project, send, chat };
}

describe("nonoka bridge", () => {
  it("keeps a host's demand for approval of a tool that the config also declares", async () => {
    const { chat, write, read } = host();
    write("nonoka.yaml", `${read("nonoka.yaml")}      - { external: push, description: Push. }\n`);
    const push = { name: "push", description: "Push.", needsApproval: true };

    expect(await chat({ prompt: script([["push"]]), tools: [push] })).toMatchObject({
      pending: [{ tool: "push", kind: "approval" }],
    });
  });

  it("says who answers a host's tool, and refuses an empty role", async () => {
    const { chat } = host();
    const tools = [{ name: "push", description: "Push.", needsApproval: { by: "lead" }, by: "owner" }];

    const [gate] = (await chat({ prompt: script([["push"]]), tools })).pending;
    expect(gate).toMatchObject({ kind: "approval", by: "lead" });
    expect((await chat({ decisions: { [gate.id]: { type: "approve" } }, tools })).pending).toMatchObject([
      { kind: "external", by: "owner" },
    ]);
    for (const empty of [{ by: "" }, { needsApproval: { by: " " } }])
      expect(await chat({ tools: [{ ...tools[0], ...empty }] })).toMatchObject({ code: "invalid_message" });
  });

  it("keeps a host's role for a tool that the config also declares", async () => {
    const { chat, write, read } = host();
    write("nonoka.yaml", `${read("nonoka.yaml")}      - { external: push, description: Push. }\n`);
    const tools = [{ name: "push", description: "Push.", needsApproval: { by: "lead" } }];

    expect((await chat({ prompt: script([["push"]]), tools })).pending).toMatchObject([{ by: "lead" }]);
  });

  it("gives the host's tools, and its demand for approval, to whichever agent has the conversation", async () => {
    const { chat } = host(teamProject({ tools: [{ external: "push", description: "Push." }] }));
    const tools = [{ name: "push", description: "Push.", needsApproval: true }];
    const prompt = script([["transfer_to_billing"]], [["push"]], [["transfer_to_desk"]], "Back.");

    const [gate] = (await chat({ agent: "desk", prompt, tools })).pending;
    const [call] = (await chat({ decisions: { [gate.id]: { type: "approve" } }, tools })).pending;

    expect([gate, call]).toMatchObject([{ agent: "billing", kind: "approval" }, { kind: "external" }]);
    expect(await chat({ results: { [call.id]: "pushed" }, tools })).toMatchObject({ data: "Back." });
  });

  it("takes neither a handoff nor another agent's tool for the host's, and lets a prompt answer a question", async () => {
    const { chat } = host(teamProject({ approval: ["transfer_to_billing"] }));
    const turns = [[["transfer_to_billing"]], [["refund", { cents: 5 }]], [["ask_user", { question: "More?" }]]];
    const approve = ({ pending }) => chat({ decisions: { [pending[0].id]: { type: "approve" } }, tools: undefined });

    const first = await chat({ agent: "desk", prompt: script(...turns, "$results"), tools: undefined });

    expect((await approve(await approve(first))).pending).toMatchObject([{ isQuestion: true, agent: "billing" }]);
    expect((await chat({ prompt: "No.", tools: undefined })).data).toMatch(/refunded 5 \| No\.$/);
  });

  it("takes a decision that is sent again for a repeat, and tells anyone else which one stands", async () => {
    const { chat, effects } = host();
    const { pending } = await chat({ prompt: script([["refund", { cents: 5 }]], "Done.") });
    const decisions = { [pending[0].id]: { type: "approve" } };
    await chat({ decisions });

    expect(await chat({ decisions })).toMatchObject({ data: "Done." });
    expect(await chat({ decisions, decidedBy: "ada" })).toMatchObject({
      code: "decision_conflict",
      decided: { decision: "approve", by: "bridge" },
    });
    expect(effects()).toEqual(["refund 5"]);
  });

  it("refuses a chat that forgets the tools that its session had", async () => {
    const { chat } = host();
    const { pending } = await chat({ prompt: script([["refund", { cents: 5 }]], "Done.") });
    const decisions = { [pending[0].id]: { type: "approve" } };

    expect(await chat({ decisions, tools: undefined })).toMatchObject({ code: "invalid_message" });
    expect(await chat({ decisions })).toMatchObject({ status: "completed" });
    expect(await chat({ prompt: "Hi", tools: undefined })).toMatchObject({ code: "invalid_message" });
    expect(await chat({ prompt: "Hi", tools: [] })).toMatchObject({ status: "completed" });
    expect(await chat({ prompt: "Hi", tools: undefined })).toMatchObject({ status: "completed" });
  });

  it("takes answers only for the owner and tenant that a chat names", async () => {
    const { chat } = host();
    const { pending } = await chat({ prompt: script([["read"]], "Read."), owner: "ada", tenant: "acme" });
    const results = { [pending[0].id]: "x" };

    expect(await chat({ results, tenant: "zenith" })).toMatchObject({ code: "session_not_found" });
    expect(await chat({ results, owner: "" })).toMatchObject({ code: "invalid_argument" });
    expect(await chat({ results, owner: "ada", tenant: "acme" })).toMatchObject({ status: "completed" });
  });

  it("gives the bytes of a stored picture while its chat is still open", async () => {
    const { start, write, read } = host();
    const made = 'image({ mediaType: "image/png", data: Buffer.alloc(300_000, 7) })';
    const shot = `tool({ name: "shot", description: "Shoot.", run: () => ${made} })`;
    write("shot.ts", `import { image, tool } from "@nonoka/core";\nexport const shot = ${shot};`);
    write("nonoka.yaml", `${read("nonoka.yaml")}      - ./shot.ts\n`);
    const { child, output, until, ended } = start("bridge");
    child.stdin.write(
      encode(HELLO, { type: "chat", sessionId: "s", prompt: script([["shot"]], [["deploy"]], "Done.") }),
    );
    await until("stdout", "deploying");
    const mediaId = /"stored":{"id":"(.*?)"/.exec(output.stdout)?.[1];

    const ask = { type: "read_media", sessionId: "s", mediaId };
    child.stdin.end(encode({ ...ask, id: 1 }, { ...ask, id: 2, owner: "eve" }, { ...ask, id: 3, mediaId: "x" }));
    await until("stdout", "media_not_found");
    write("go", "");

    expect(decode((await ended).stdout).filter(({ id }) => id)).toMatchObject([
      { type: "media", mediaId, data: Buffer.alloc(300_000, 7).toString("base64") },
      { code: "session_not_found" },
      { code: "media_not_found" },
    ]);
  });

  it("greets, streams events and finishes once, whatever tools print", async () => {
    const [hello, ...rest] = await host().send(HELLO, { type: "chat", id: 7, prompt: script([["noisy"]], "All done") });

    expect(hello).toMatchObject({ type: "hello", protocol: 1, maxLineBytes: 33_554_432, agents: ["desk"] });
    expect(rest.pop()).toMatchObject({ type: "finish", id: 7, status: "completed", data: "All done" });
    expect(rest.filter(({ type, id }) => type !== "event" || id !== 7)).toEqual([]);
    expect(rest.map(({ event }) => (event.type === "text_delta" ? event.text : "")).join("")).toBe("All done");
  });

  it("takes results, receipts and decisions, each in a new process, and never guesses a receipt", async () => {
    const { chat, effects } = host();
    const asked = await chat({ prompt: script([["read"]], [["edit"]], [["refund", { cents: 5 }]], "$results") });
    const read = await chat({ results: { [asked.pending[0].id]: { result: "x", failed: true } } });
    const edited = await chat({ receipts: { [read.pending[0].id]: { result: "edited", workspace } } });
    const last = { decisions: { [edited.pending[0].id]: { type: "approve" } } };

    const done = await chat(last);

    expect(done.data).toBe('{"result":"x","failed":true} | edited | refunded 5');
    expect(await chat(last)).toEqual(done);
    expect(effects()).toEqual(["refund 5"]);
  });

  it("refuses a bad receipt, an unknown id or a contradiction whole", async () => {
    const { chat, send, json } = host();
    const { pending } = await chat({ prompt: script([["read"]], [["read"], ["read"]], [["edit"]], "Done.") });
    const settled = pending[0].id;
    const [a, b] = (await chat({ results: { [settled]: 1 } })).pending.map(({ id }: { id: string }) => id);
    const before = await json("sessions", "list");

    const attempts = [
      { results: { [a]: 1 }, receipts: { [b]: { exitCode: "0" } } },
      { results: { [a]: 1, nope: 1 } },
      { results: { [a]: 1, [settled]: 2 } },
      { results: { [a]: 1 }, decisions: { [a]: { type: "reject" } } },
      { results: { [a]: 1 }, prompt: "And this" },
      { results: { [a]: 1 }, tools: undefined },
    ];
    const replies = await send(
      HELLO,
      ...attempts.map((fields) => ({ type: "chat", sessionId: "s", tools, ...fields })),
    );

    expect(replies.slice(1).map(({ code }) => code)).toEqual([
      "invalid_receipt",
      "unknown_pending",
      "decision_conflict",
      "invalid_message",
      "invalid_message",
      "invalid_message",
    ]);
    expect(await json("sessions", "list")).toEqual(before);
    const [edit] = (await chat({ results: { [a]: 1, [b]: 2 } })).pending;
    expect((await chat({ results: { [edit.id]: { result: "edited", workspace } } })).code).toBe("invalid_receipt");
  });

  it("answers each bad line with an error, and goes on", async () => {
    const replies = await host().send(
      { type: "chat", prompt: "Early" },
      { type: "hello", protocol: 2 },
      `\ufeff${JSON.stringify(HELLO)}\r`,
      "",
      "{not json",
      "null",
      { type: "chat", promt: "Hi" },
      { type: "chat", prompt: "Hi" },
    );

    expect(replies.filter(({ type }) => type === "error").map(({ line, code }) => [line, code])).toEqual([
      [1, "hello_required"],
      [2, "unsupported_protocol"],
      [5, "invalid_json"],
      [6, "invalid_message"],
      [7, "invalid_message"],
    ]);
    expect(replies.at(-1)).toMatchObject({ type: "finish", data: "Hi" });
  });

  it("refuses an oversized line before its end has arrived", async () => {
    const { child, until, ended } = host().start("bridge");
    child.stdin.write(encode(HELLO) + "x".repeat(33_554_433));
    await until("stdout", "line_too_long");
    child.stdin.end(encode("the rest of it", { type: "chat", prompt: "Hi" }));

    const replies = decode((await ended).stdout).filter(({ type }) => type !== "event");
    expect(replies.map(({ type }) => type)).toEqual(["hello", "error", "finish"]);
  });

  it("cancels a chat that is under way, and a session that is paused", async () => {
    const { start, chat, send } = host();
    const { child, until, ended } = start("bridge");
    child.stdin.write(encode(HELLO, { type: "chat", prompt: script([["deploy"]]) }));
    await until("stdout", "deploying");
    child.stdin.end(encode({ type: "cancel" }));
    await chat({ prompt: script([["read"]]) });

    expect(decode((await ended).stdout).slice(-2)).toMatchObject([
      { type: "finish", status: "cancelled" },
      { type: "cancel_done" },
    ]);
    expect((await send(HELLO, { type: "cancel", sessionId: "s" })).at(-1)).toMatchObject({ status: "cancelled" });
  });

  it("exits on SIGTERM while its stdin is open", async () => {
    const { child, until, ended } = host().start("bridge");
    child.stdin.write(encode(HELLO));
    await until("stdout", "hello");
    child.kill("SIGTERM");

    expect((await ended).code).toBe(143);
  });
});

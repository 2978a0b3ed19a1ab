import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { defineAgent, tool } from "@nonoka/core";
import { loadSkills, summarise } from "@nonoka/extensions";
import { calls, crashTest, scriptedModel } from "@nonoka/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { allText, base, folder, lastNumber, lastText, setUp } from "../../test/support.js";

const skill = (name: string, description = "Refund orders.") =>
  `---\nname: ${name}\ndescription: ${description}\n---\n\nCheck first.\nThen pay.\n`;
const REFUNDS = skill("refunds");
const load = async (text: string | Uint8Array) => (await loadSkills(folder({ "refunds/SKILL.md": text })))[0];
const names = async (...args: Parameters<typeof loadSkills>) => (await loadSkills(...args)).map(({ name }) => name);

describe("a SKILL.md as people write it", () => {
  it.each([
    ["a byte-order mark", `\ufeff${REFUNDS}`],
    ["CRLF", REFUNDS.replaceAll("\n", "\r\n")],
    ["blank lines first and spaces after the dashes", `\n\n${REFUNDS.replaceAll("---", "--- ")}`],
    ["capitals in its keys", REFUNDS.replace("name", "Name").replace("description", "Description")],
    ["no space after a colon", REFUNDS.replaceAll(": ", ":")],
    ["no name", REFUNDS.replace("name: refunds\n", "")],
    ["another tool's fields", REFUNDS.replace("name", "argument-hint: [id] [why]\nmetadata:\n  by: us\nname")],
    ["a field that YAML would take for an alias", REFUNDS.replace("name", "globs: *.ts\nname")],
    ["comments", REFUNDS.replace("name", "# Ours\nname").replace("orders.", "orders. # Keep short")],
    ["a folded description", skill("refunds", ">-\n  Refund\n  orders.")],
    ["a quoted description", skill("'refunds'", '"Refund orders."')],
  ])("reads the same with %s", async (_, text) => {
    const expected = { name: "refunds", description: "Refund orders.", guidance: "Check first.\nThen pay." };
    expect(await load(text)).toMatchObject(expected);
  });

  it.each([
    "Use when: a customer asks",
    "Triggers: refund,\n  or this: return",
    "Post to #support about C# and order #12",
    "[Beta] `refund` and *more*",
    '"Refund" is the word to look for',
    "1.0",
  ])("keeps all of the unquoted description %j", async (description) => {
    expect((await load(skill("refunds", description)))?.description).toBe(description.replace("\n  ", " "));
  });

  it("keeps a rule in the body, and takes tags as text", async () => {
    const name = "!!js/function 'process.exit(1)'";
    const loaded = await load(`${skill(name)}---\nMore.`);
    expect(loaded).toMatchObject({ name, guidance: "Check first.\nThen pay.\n---\nMore." });
  });

  it.each([
    ["", "must start with front matter"],
    ["---js\n{ name: process.exit(1) }\n---", "must start with front matter"],
    ["---\nname: a\nBody", 'no closing "---"'],
    ["---\nname: a\n---", 'needs a "description"'],
    ["---\n- a\n---", '"key: value" lines'],
    ["---\nname: a\nname: b\ndescription: c\n---", "must be unique at line 3"],
    ["---\nname: a\nName: b\ndescription: c\n---", '"name" twice'],
    ['---\nname: a\ndescription: "Never closed\n---', "not valid YAML"],
    ["---\nname:\n- a\ndescription: c\n---", "must be text"],
    [skill("a".repeat(65)), "The limit is 64"],
    [REFUNDS + "x".repeat(2 ** 20), "over the limit of 1 MB"],
    [Buffer.from(`\ufeff${REFUNDS}`, "utf16le"), "save it as UTF-8"],
  ])("is reported with its path and cause when broken (%#)", async (text, cause) => {
    const error = await load(text).catch((thrown) => thrown);
    expect(error.code).toBe("invalid_skill");
    expect(error.message).toContain(`${join("refunds", "SKILL.md")}: `);
    expect(error.message).toContain(cause);
  });
});

describe("finding skills", () => {
  it("takes a folder of skills, a skill's folder or its file, and each skill once", async () => {
    const root = folder({ "b/skill.md": skill("b"), "group/a/SKILL.md": skill("a"), "README.md": "", ".git/x": "" });
    expect(await names(root)).toEqual(["b", "a"]);
    expect(await names([join(root, "group/a"), pathToFileURL(join(root, "b/skill.md")), root])).toEqual(["a", "b"]);
  });

  it("looks under the hidden folders of collections and editors, and under no others", async () => {
    const found = ["plain", ".curated/a", ".system/b", "group/.experimental/c", ".claude/skills/z"];
    const copies = [".Trash-1000/files/i", ".history/j", ".stversions/k", ".old/l", ".next/1/2/3/4/5/6/m"];
    const passedOver = [".git/d", "node_modules/e", ".curated/node_modules/f", ".venv/g", ".trash/h", ".off"];
    const files = [...found, ...passedOver, ...copies].map((path) => [
      `${path}/SKILL.md`,
      skill(path.replace(/.*\//, "")),
    ]);
    const root = folder({ ...Object.fromEntries(files), ".DS_Store": "" });
    symlinkSync(join(root, "gone"), join(root, ".lock"));
    const onError = vi.fn();
    expect(await names(root, { onError })).toEqual(["plain", "z", "a", "b", "c"]);
    expect(onError).not.toHaveBeenCalled();
  });

  it("warns of a broken skill and of a hidden one whose name is taken, and loads the rest", async () => {
    const emitWarning = vi.spyOn(process, "emitWarning").mockReturnValue();
    onTestFinished(() => emitWarning.mockRestore());
    const root = folder({ ".system/a/SKILL.md": skill("a"), "a/SKILL.md": skill("a", "Ours."), "bad/SKILL.md": "" });

    expect(await loadSkills(root)).toMatchObject([{ name: "a", description: "Ours." }]);
    expect(emitWarning.mock.calls.map(([message]) => message)).toEqual([
      expect.stringContaining("must start with front matter"),
      expect.stringContaining('is named "a" too'),
    ]);
  });

  it("reads .agents/skills by default, if it is there", async () => {
    const [before, empty, project] = [process.cwd(), folder(), folder({ ".agents/skills/a/SKILL.md": skill("a") })];
    onTestFinished(() => process.chdir(before));
    process.chdir(empty);
    expect(await names()).toEqual([]);
    process.chdir(project);
    expect(await names()).toEqual(["a"]);
  });

  it("follows a link to a skill, and is not caught in a loop of links", async () => {
    const root = folder();
    symlinkSync(folder({ "SKILL.md": skill("a") }), join(root, "a"));
    symlinkSync(root, join(root, "loop"));
    expect(await names(root)).toEqual(["a"]);
  });

  it("reports everything that it cannot load, and with onError loads the rest", async () => {
    const root = folder({ "a/SKILL.md": skill("a"), "b/SKILL.md": skill("a"), "c/SKILL.md.txt": skill("c") });
    symlinkSync(join(root, "gone"), join(root, "d"));
    const paths = [root, join(root, "missing"), folder()];
    const faults: string[] = [];

    expect(await names(paths, { onError: ({ message }) => faults.push(message) })).toEqual(["a"]);
    const causes = ['is named "a" too', "must be named SKILL.md", "ENOENT", "no such file or folder", "no SKILL.md"];
    expect(faults).toEqual(causes.map((cause) => expect.stringContaining(cause)));
    await expect(loadSkills(paths)).rejects.toThrow(faults.join("\n"));
  });
});

describe("bundled files", () => {
  async function readThroughRunner(root: string, file: string, afterLoading = () => {}) {
    const agent = defineAgent({ ...base, skills: await loadSkills(root) });
    afterLoading();
    const { runner, model } = setUp([calls("load_skill", { name: "refunds", file }), "Done."]);
    await runner.runReact(agent, "Go");
    return model.requests[1]?.messages.at(-1);
  }

  it("lists them without hidden files, and follows links within the folder", async () => {
    const root = folder({ "SKILL.md": REFUNDS, "docs/a.md": "\ufeff退款", ".env": "", "node_modules/x/y.js": "" });
    symlinkSync("docs/a.md", join(root, "link.md"));
    symlinkSync("..", join(root, "docs/up"));
    expect((await loadSkills(root))[0]?.files).toEqual(["docs/a.md", "link.md"]);
    expect((await readThroughRunner(root, "link.md"))?.content).toBe("退款");
  });

  it("names a link that leads nowhere", async () => {
    const root = folder({ "SKILL.md": REFUNDS });
    symlinkSync("gone.md", join(root, "link.md"));
    await expect(loadSkills(root)).rejects.toThrow("link.md is missing, or links to something that is.");
  });

  it("gives an image as an image", async () => {
    const png = Buffer.from([0x89, 0x50, 0x4e, 0x47]);
    const message = await readThroughRunner(folder({ "SKILL.md": REFUNDS, "Form.PNG": png }), "Form.PNG");
    expect(message?.content.at(-1)).toMatchObject({ type: "image", mediaType: "image/png", data: "iVBORw==" });
  });

  it.each([
    ["../secret", "has no file"],
    [".env", "has no file"],
    ["swapped", "leads outside"],
    ["binary", "not UTF-8 text"],
    ["large", "over the limit of 10 MB"],
  ])("refuses to read %s", async (file, cause) => {
    const root = folder({
      secret: "hunter2",
      "a/SKILL.md": REFUNDS,
      "a/.env": "hunter2",
      "a/swapped": "",
      "a/binary": Buffer.from([0xff, 0xfe, 0xfd]),
      "a/large": Buffer.alloc(file === "large" ? 10 * 2 ** 20 + 1 : 0),
    });
    const message = await readThroughRunner(root, file, () => {
      rmSync(join(root, "a/swapped"));
      symlinkSync("../secret", join(root, "a/swapped"));
    });
    expect(message).toMatchObject({ isError: true, content: expect.stringContaining(cause) });
  });

  it.each(["notes.md", "skill.md"])("reports a skill whose %s links outside its folder", async (name) => {
    const root = folder({ "a-private/text": REFUNDS, [name === "skill.md" ? "a/x" : "a/SKILL.md"]: REFUNDS });
    symlinkSync("../a-private/text", join(root, "a", name));
    await expect(loadSkills(root)).rejects.toThrow(`${name} leads outside the skill's folder`);
  });

  it("reports a skill with too many", async () => {
    const files = Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`f${n}`, ""]));
    await expect(loadSkills(folder({ "SKILL.md": REFUNDS, ...files }))).rejects.toThrow("more than 1000 files");
  });
});

describe("in a run", () => {
  it("puts an eager skill's guidance in the prompt, and only a lazy one's description", async () => {
    const root = folder({ "SKILL.md": REFUNDS });
    const { runner, model } = setUp(["Done.", calls("load_skill", { name: "refunds" }), "Done."]);
    await runner.runReact(defineAgent({ ...base, skills: await loadSkills(root) }), "Go");
    await runner.runReact(defineAgent({ ...base, skills: await loadSkills(root, { lazy: true }) }), "Go");

    expect(model.requests[0]?.system).toContain("Check first.");
    expect(model.requests[1]?.system).toMatch(/- refunds: Refund orders\.$/);
    expect(lastText(model.requests[2])).toBe("Check first.\nThen pay.");
  });

  it.each([
    ["the default compaction", undefined],
    ["a summary", summarise()],
  ])("keeps loaded guidance through %s, wherever the process dies", async (_, contextStrategy) => {
    const skills = await loadSkills(folder({ "SKILL.md": REFUNDS }), { lazy: true });
    const look = tool({ name: "look", description: "L", execution: { readOnly: true }, run: () => "x".repeat(900) });
    const runtimeLimits = { maxContextTokens: 2000 };
    const { crashPoints } = await crashTest(() => {
      const model = scriptedModel((request) => {
        if (request.tools.length === 0) return "A summary.";
        if (request.messages.length === 1) return calls("load_skill", { name: "refunds" });
        return lastNumber(request) < 8 ? calls("look", { n: lastNumber(request) + 1 }) : "Done.";
      });
      return {
        agent: defineAgent({ ...base, skills, tools: [look], runtimeLimits, contextStrategy, maxTurns: 20 }),
        providers: [model],
        prompt: "Go",
        effects: () => [],
        verify() {
          const last = model.requests.at(-1);
          expect(last?.messages).toContainEqual(expect.objectContaining({ content: "Check first.\nThen pay." }));
          expect(allText(last)).toContain(contextStrategy ? "A summary." : "Earlier messages were removed");
        },
      };
    });
    expect(crashPoints).toBeGreaterThan(30);
  });
});

import { defineAgent, tool } from "@nonoka/core";
import { calls, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, storeOf } from "../../test/studio.js";

const KEY = `sk-${"Zq8Lm2Xv7Rt4".repeat(3)}`;

/** The user says the first text, a tool returns the second, and a scripted model replies with the third. */
async function openWith(prompt: string, result: unknown, reply: string) {
  const project = fixtureProject();
  const read = tool({ name: "read", description: "Read.", run: () => result });
  const { runner } = storeOf(project, { providers: [scriptedModel([calls("read"), reply])] });
  await runner.runReact(defineAgent({ name: "desk", model: "scripted/any", tools: [read] }), prompt, {
    sessionId: "s",
  });
  const studio = await openStudio(project);
  await studio.visit("s");
  await studio.page.locator(".call summary").click();
  return { ...studio, texts: studio.page.locator(".thread .prose, .call .value:nth-child(2) .code") };
}

describe.skipIf(!hasChromium)("redaction", () => {
  it("leaves ordinary text about tokens as it is", async () => {
    const text = [
      "const token = await getToken(user)",
      "Invalid token: expired 3 days ago",
      "请检查token:如果已经过期就重新登录然后再试一次。",
    ].join("\n");
    const { texts, button } = await openWith(text, text, text);
    await textOf(texts).toBe([text, text, text].join("\n"));
    expect(await button("Reveal what is redacted").count()).toBe(0);
  });

  it("hides a credential until the operator reveals it, one text at a time", async () => {
    const result = { password: "hunter2" };
    const { page, texts, button } = await openWith(`Use ${KEY}`, result, `I used \`${KEY}\`.`);
    const json = (password) => JSON.stringify({ password }, null, 2);
    await textOf(texts).toBe(`Use [redacted]\n${json("[redacted]")}\nI used [redacted].`);
    expect(await page.content()).not.toMatch(/Zq8Lm2|hunter2/);

    await button("Reveal what is redacted").nth(1).click();
    await textOf(texts).toBe(`Use [redacted]\n${json("hunter2")}\nI used [redacted].`);
    for (const _ of ["prompt", "reply"]) await button("Reveal what is redacted").first().click();
    await textOf(texts).toBe(`Use ${KEY}\n${json("hunter2")}\nI used ${KEY}.`);
    await button("Hide credentials").first().click();
    await textOf(texts).toMatch(/^Use \[redacted]/);
    await page.reload();
    await textOf(texts).toMatch(/I used \[redacted]/);
  });

  it("hides a key whose underscores the model has escaped, and leaves other backslashes in code alone", async () => {
    const { page, texts, button } = await openWith("Go.", "", `Use sk\\_live\\_${KEY.slice(3)}`);
    await textOf(page.locator(".markdown")).toBe("Use [redacted]");
    await button("Reveal what is redacted").click();
    await textOf(texts.last()).toBe(`Use sk_live_${KEY.slice(3)}`);
    await textOf((await openWith("Go.", "", "`a\\.b`")).page.locator(".markdown")).toBe("a\\.b");
  });

  it("shows no part of a credential that lies across the cut of a long text", async () => {
    const across = (length: number) => `${"word ".repeat((length - 10) / 5)}${KEY} ${"more ".repeat(2000)}`;
    const { page, texts } = await openWith(across(2000), across(2000), across(5000));
    await textOf(texts).toMatch(/(Show all.*){3}/s);
    expect(await page.content()).not.toContain("sk-Zq");
  });
});

describe.skipIf(!hasChromium)("a reply in Markdown", () => {
  it("has its headings, lists, code and tables, while the user's text stays as it was typed", async () => {
    const reply = [
      "# Refund",
      "It is **done** &amp; `paid <now>`. See main.py.",
      "3. three\n4. four\n   - nested",
      "```ts\nconst a = <b>1</b>;\n```",
      "| Item | Cents |\n|---|--:|\n| Mug | 900 |",
    ].join("\n\n");
    const { page } = await openWith("**not bold**", "", reply);
    const drawn = page.locator(".reply .markdown");
    await drawn.waitFor();
    expect(await drawn.innerHTML()).toBe(
      "<h3>Refund</h3><p>It is <strong>done</strong> &amp; <code>paid &lt;now&gt;</code>. See main.py.</p>" +
        '<ol start="3"><li>three</li><li>four<ul><li>nested</li></ul></li></ol>' +
        '<pre class="code">const a = &lt;b&gt;1&lt;/b&gt;;</pre><div class="table"><table>' +
        '<thead><tr><th>Item</th><th class="align-right">Cents</th></tr></thead>' +
        '<tbody><tr><td>Mug</td><td class="align-right">900</td></tr></tbody></table></div>',
    );
    await textOf(page.locator(".prompt .prose")).toBe("**not bold**");
  });

  it("has no raw HTML, loads nothing, and links only to the web and to mail, naming where", async () => {
    const reply = [
      "<img src=/planted onerror=alert(1)><script>alert(1)</script>",
      "![chart](https://pictures.example/planted.png) ![local](/planted.png)",
      "[a](javascript:alert(1)) [b](data:text/html,x) [c](file:///etc/hosts) [d](/api/planted) [e](vscode://open)",
      "[bank.example](https://other.example/in) https://plain.example/page <mailto:ann@mail.example>",
      `[f](https://leak.example/?key=${KEY}) [g](https://bank.example@other.example/) &#x202e;`,
    ].join("\n\n");
    const { page, traffic } = await openWith("Go.", "", reply);
    const drawn = page.locator(".reply .markdown");
    await textOf(drawn).toMatch(/^<img src=\/planted.*bank\.example \(other\.example\).*\\u202e$/s);
    expect(await drawn.locator("a").evaluateAll((all) => all.map(({ href, rel }) => `${href} ${rel}`))).toEqual(
      [
        "https://pictures.example/planted.png",
        "https://other.example/in",
        "https://plain.example/page",
        "mailto:ann@mail.example",
      ].map((href) => `${href} noopener noreferrer`),
    );
    expect(await drawn.locator("img, script").count()).toBe(0);
    expect(traffic.urls.join()).not.toContain("planted");
  });
});

import { defineAgent, tool } from "@nonoka/core";
import { calls, scriptedModel } from "@nonoka/testing";
import { describe, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, storeOf } from "../../test/studio.js";

describe.skipIf(!hasChromium)("a conversation between several", () => {
  it("names who speaks, before and after a handoff", async () => {
    const project = fixtureProject();
    const { runner } = storeOf(project, { providers: [scriptedModel([calls("transfer_to_billing"), "Refunded."])] });
    const billing = defineAgent({ name: "billing", description: "Refunds.", model: "scripted/any" });
    const desk = defineAgent({ name: "desk", model: "scripted/any", handoffs: () => [billing] });
    await runner.runReact(desk, "Refund me.", { sessionId: "s" });
    const { page, visit } = await openStudio(project);
    await visit("s");
    await textOf(page.locator(".speaker, .note")).toBe("desk\ndesk handed off to billing\nbilling");
    await textOf(page.locator(".facts")).toContain("AgentdeskNow withbilling");
  });

  it("follows a message from sent, through queued, to delivered", async () => {
    const project = fixtureProject();
    const { runner } = storeOf(project, { providers: [scriptedModel([calls("pay"), "Paid.", "You are welcome."])] });
    const pay = tool({ name: "pay", description: "", needsApproval: true, run: () => "paid" });
    const desk = defineAgent({ name: "desk", model: "scripted/any", tools: [pay] });
    const { pending } = await runner.runReact(desk, "Pay.", { sessionId: "s" });
    const { page, visit } = await openStudio(project);
    await visit("s");
    const messages = textOf(page.locator(".prompt :is(.delivery, .prose), .reply .prose"));

    // With `suspend` aborted, the message is only stored.
    await runner.send(desk, "s", "Hurry.", { suspend: AbortSignal.abort() });
    await messages.toBe("Pay.\nSent, and not yet taken in\nHurry.");
    await runner.send(desk, "s", "Thanks.", { when: "after_run" });
    await messages.toBe("Pay.\nQueued for the next turn\nHurry.\nQueued for the next run\nThanks.");
    await runner.resume(desk, "s", { decisions: { [pending[0].id]: { type: "approve" } } });
    await messages.toMatch(/^Pay\.\nDelivered.*\nHurry\.\nPaid\.\nDelivered.*\nThanks\.\nYou are welcome\.$/);
  });
});

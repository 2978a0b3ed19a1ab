import { describe, expect, it } from "vitest";
import { hasChromium, signIn, textsOf } from "../test/browser.js";
import { startServer } from "../test/server.js";

const CHARGED = "You were charged $64.00 for the Cast-iron teapot and $28.00 for the Sencha sampler.";
const STARTED = "I've put in your refund. We can keep talking, and I'll tell you here how it ends.";
const PAID = "A manager approved your refund. $64.00 for order #1042 is on its way back to you.";

describe.skipIf(!hasChromium)("the support chat", { timeout: 180_000 }, () => {
  it("takes a customer from a handoff to a manager's answer, through a reload and a kill", async () => {
    const server = await startServer();
    const ann = await signIn(server, "ann");
    await ann.click("What was I charged?");
    await ann.sees("Handed from triage to billing");
    await ann.messages().toEqual(["What was I charged?", CHARGED]);

    // Two messages at once. The model is held, so the run is still under way at the kill.
    server.holdModel();
    await ann.say("I'd like a refund");
    await ann.say("It arrived cracked");
    await ann.sees("Queued");
    await ann.page.getByLabel("Working").waitFor();
    await server.kill();
    await ann.sees("Reconnecting…");
    await ann.say("Are you there?");
    await ann.sees("Will be sent when the server is back");
    await server.restart();
    await ann.page.locator(".said", { hasText: "Are you there?" }).getByText("Queued").waitFor();
    server.releaseModel();

    await ann.click("#1042 Cast-iron teapot");
    await ann.sees(STARTED);
    await ann.sees("Waiting for a manager");
    await ann.page.reload();
    await ann.sees("Waiting for a manager");
    await ann.click("Any news?");
    await ann.sees("Not yet.");

    const [mo, kim] = [await signIn(server, "mo"), await signIn(server, "kim")];
    await mo.sees("Refund $64.00 for the Cast-iron teapot");
    await kim.sees("Nothing is waiting");
    const kims = await fetch(`${server.url}/api/sessions`, { headers: { "x-demo-user": "kim" } });
    expect(await kims.json()).toMatchObject({ sessions: [] });
    expect(server.ledger()).toEqual([]);
    await mo.click("Approve");

    const conversation = [
      "What was I charged?",
      CHARGED,
      "I'd like a refund",
      "It arrived cracked",
      "Are you there?",
      "Which order would you like refunded?",
      "#1042 Cast-iron teapot",
      STARTED,
      "Any news?",
      "Not yet. Your refund is still with a manager.",
      PAID,
    ];
    await ann.messages().toEqual(conversation);
    await textsOf(ann.page.locator(".speech b")).toEqual(Array(5).fill("billing"));
    await textsOf(ann.page.getByRole("alert")).toEqual([]);
    await ann.page.reload();
    await ann.messages().toEqual(conversation);
    expect(server.ledger()).toEqual([{ orderId: 1042, cents: 6400 }]);
  });

  it("changes an address only once the customer approves, and gets the time zone from the browser", async () => {
    const server = await startServer();
    const address = () => server.query("SELECT address FROM orders WHERE id = 1057");
    const ann = await signIn(server, "ann");
    await ann.say("Send it to 1 Wrong Road");
    await ann.click("Decline");
    await ann.sees("I've left the address as it was.");
    await ann.click("Send it to 12 Mill Lane");
    await ann.sees("Send order #1057 to 12 Mill Lane?");
    await ann.page.reload();
    expect(address()).toEqual([{ address: "4 Elm Row" }]);
    await ann.click("Approve");
    await ann.sees("Done.");
    expect(address()).toEqual([{ address: "12 Mill Lane" }]);
    await ann.click("Where is my parcel?");
    await ann.sees(/due at 12 Mill Lane on \w+ 11:00.PM \(Asia\/Tokyo\)/);
  });

  it("runs the browser's tool though the customer writes meanwhile, and shows a resumed reply once", async () => {
    const server = await startServer();
    const ann = await signIn(server, "ann");
    await ann.click("Where is my parcel?");
    await ann.sees("Look up your orders");
    await ann.say("Hello?");
    await ann.sees("is due at");

    await ann.click("What was I charged?");
    await ann.sees("Handed from delivery to billing");
    await server.kill();
    await ann.sees("Reconnecting…");
    await server.restart();
    await ann.sees(CHARGED);
    await textsOf(ann.page.locator(".handoff")).toEqual([
      "Handed from triage to delivery",
      "Handed from delivery to billing",
    ]);
  });

  it("keeps what is answered and said while the server is down", async () => {
    const server = await startServer();
    const ann = await signIn(server, "ann");
    await ann.click("Send it to 12 Mill Lane");
    await ann.sees("Needs your approval");
    await server.kill();
    await ann.click("Approve");
    await ann.click("What was I charged?");
    await ann.sees("Will be sent when the server is back");
    await server.restart();
    const conversation = [
      "Send it to 12 Mill Lane",
      "What was I charged?",
      `Done. It will go to 12 Mill Lane.\n\n${CHARGED}`,
    ];
    await ann.messages().toEqual(conversation);

    await server.kill();
    await ann.click("Any news?");
    await ann.sees("Will be sent when the server is back");
    await ann.page.goto("about:blank");
    await server.restart();
    await ann.page.goto(server.url);
    await ann.messages().toEqual([...conversation, "Any news?", "Nothing is waiting."]);
  });

  it("replaces an edited message and what followed, and regenerates a reply", async () => {
    const server = await startServer();
    const ann = await signIn(server, "ann");
    await ann.click("Where is my parcel?");
    await ann.sees("is due at");
    await ann.click("Edit");
    await ann.page.getByLabel("Edited message").fill("What was I charged?");
    await ann.click("Save");
    await ann.messages().toEqual(["What was I charged?", CHARGED]);

    server.holdModel();
    await ann.click("Regenerate");
    await ann.messages().toEqual(["What was I charged?"]);
    server.releaseModel();
    await ann.messages().toEqual(["What was I charged?", CHARGED]);
    await ann.page.reload();
    await ann.messages().toEqual(["What was I charged?", CHARGED]);
    await textsOf(ann.page.locator(".handoff")).toEqual(["Handed from triage to billing"]);
  });

  it("takes a file, and shows markup as text", async () => {
    const ann = await signIn(await startServer(), "ann");
    const file = { name: "<i>receipt.txt", mimeType: "text/plain", buffer: Buffer.alloc(20_000, "x") };
    await ann.page.getByLabel("Attach a file").setInputFiles(file);
    await ann.sees(file.name);
    await ann.say("<b>Here</b>");
    await ann.messages().toEqual(["<i>receipt.txt<b>Here</b>", "Thanks, I have <i>receipt.txt."]);
  });

  it("tells a manager who loses a race who decided what", async () => {
    const server = await startServer();
    const [ann, first, second] = [await signIn(server, "ann"), await signIn(server, "mo"), await signIn(server, "mo")];
    await ann.say("Refund order 1042");
    await second.sees("Refund $64.00");
    // The second tab gets no more lists, so it still has its buttons.
    await second.page.route(/\/sessions\?/, (route) => route.abort());
    await second.sees("Reconnecting…");
    await first.click("Reject");
    await ann.sees("a manager declined the refund");
    await second.click("Approve");

    await second.page.unrouteAll();
    await second.sees("Refunds to approve");
    const lost = "Mo had already rejected the refund of $64.00 for order #1042. That stands.";
    await textsOf(second.page.getByRole("alert")).toEqual([lost]);
    expect(server.ledger()).toEqual([]);
  });
});

import { type Command, Option } from "commander";
import { collect, type Lazy, named } from "./arguments.js";

export function declareRuns(program: Command, lazy: Lazy): void {
  const agent = new Option("-a, --agent <name>", "the agent, if the config has several");
  const session = new Option("-s, --session <id>", "the session to add to, which is created if need be");
  const owner = new Option("--owner <name>", "whose session it is, and so whose memories it uses").argParser(named);
  const tenant = new Option("--tenant <name>", "the organisation that it belongs to").argParser(named);
  const onlyOwners = new Option("--owner <name>", "only if the session is this owner's").argParser(named);
  const onlyTenants = new Option("--tenant <name>", "only if the session is this tenant's").argParser(named);
  const by = new Option("--by <name>", "who decides, for the record (default: your user name)");
  program
    .command("run")
    .description("run a prompt, a plan or a workflow")
    .argument("[prompt...]", 'the prompt; with none, or for a "-", stdin is read')
    .addOption(agent)
    .addOption(session)
    .addOption(owner)
    .addOption(tenant)
    .option("--request-id <id>", "make the command safe to repeat: the same id goes on with the same run")
    .option("--supersede", "close the open calls of a paused, waiting or interrupted session")
    .option("--attach <file>", "add an image, a PDF or a text file (repeatable)", collect)
    .addOption(
      new Option("--plan <file>", "run a plan: a JSON or YAML file, or a name in the config").conflicts("attach"),
    )
    .addOption(new Option("-w, --workflow <name>", "start a workflow").conflicts(["agent", "attach", "plan"]))
    .option("--input <json>", 'the workflow\'s input: JSON, @FILE, or "-" for stdin')
    .action(lazy(async () => (await import("../commands/run.js")).run));
  program
    .command("chat")
    .description("talk to an agent, and approve its calls as they come")
    .addOption(agent)
    .addOption(session)
    .addOption(owner)
    .addOption(tenant)
    .addOption(by)
    .action(lazy(async () => (await import("../commands/chat.js")).chat));
  program
    .command("resume")
    .description("go on with a run that is paused, due, interrupted or failed")
    .argument("<id>", "the session")
    .option("--approve <call[=args]>", 'approve a call, with other arguments if given as JSON; or "all"', collect)
    .option("--reject <call[=reason]>", "reject a call", collect)
    .option("--retry <call>", "run again a call in doubt that did not happen", collect)
    .option("--result <call=json>", "answer an external call, or one in doubt that did happen", collect)
    .option("--receipt <call=json>", "as --result, with { result, exitCode, failed, truncated, workspace }", collect)
    .addOption(by)
    .action(lazy(async () => (await import("../commands/resume.js")).resume));
  program
    .command("send")
    .description("leave a message for a session's agent, even while it works")
    .argument("<session>", "the session", named)
    .argument("[text...]", 'the message; with none, or for a "-", stdin is read')
    .option("--after-run", "keep it until the run under way has ended, not only until its next turn")
    .option("--request-id <id>", "make the command safe to repeat: a second message with this id is ignored", named)
    .addOption(onlyOwners)
    .addOption(onlyTenants)
    .action(lazy(async () => (await import("../commands/send.js")).send));
  program
    .command("signal")
    .description("send an event to a session")
    .argument("<session>", "the session, which need not exist yet", named)
    .argument("<event>", 'the event\'s name, such as "paid" or "paid:7"')
    .argument("[data]", 'its data: JSON, @FILE, or "-" for stdin')
    .option("--id <id>", "make the command safe to repeat: a second event with this id is ignored", named)
    .addOption(onlyOwners)
    .addOption(onlyTenants)
    .action(lazy(async () => (await import("../commands/signal.js")).signal));
  program
    .command("cancel")
    .description("cancel a session's run, whichever process has it")
    .argument("<id>", "the session")
    .action(lazy(async () => (await import("../commands/cancel.js")).cancel));
}

import { Cron } from "croner";
import { messageOf, NonokaError } from "../errors/nonoka-error.js";
import { findDroppedKeys } from "../json/dropped-keys.js";
import { isObject } from "../json/json.js";
import { parseWithZod } from "../json/schema.js";
import { isWorkflow, type Workflow } from "./workflow.js";

/** When to start a workflow. A worker that is given it does so. */
export interface Schedule<Deps = unknown> {
  readonly name: string;
  readonly cron: string;
  readonly timezone: string;
  readonly workflow: Workflow<unknown, unknown, Deps>;
  /** The tenant of the sessions that it starts. */
  readonly tenant?: string | undefined;
  inputAt(time: Date): unknown;
  /** Its first time after this one, both in milliseconds since 1970. */
  next(after: number): number | undefined;
}

interface ScheduleSettings<Input, Deps> {
  /** Each run's session is `name@instant`. */
  name: string;
  /** Five fields, or six with seconds first. */
  cron: string;
  /** An IANA name such as "Europe/Oslo". UTC by default. */
  timezone?: string | undefined;
  workflow: Workflow<Input, unknown, Deps>;
  tenant?: string | undefined;
}

/** The workflow's input, or a function of the scheduled time that gives it. */
type Given<Input> = NoInfer<Input | ((time: Date) => Input)>;
export type ScheduleOptions<Input, Deps> = ScheduleSettings<Input, Deps> &
  (undefined extends NoInfer<Input> ? { input?: Given<Input> } : { input: Given<Input> });

const OPTIONS = ["name", "cron", "timezone", "workflow", "input", "tenant"];

/**
 * Defines the times at which a workflow starts. Nothing starts until a worker is given the schedule.
 *
 * @example
 * ```ts
 * const report = workflow({ name: "report", run: (w) => w.call("send", sendEmail, { text: "Good morning." }) });
 * const mornings = schedule({ name: "mornings", cron: "0 8 * * 1-5", timezone: "Europe/Oslo", workflow: report });
 * runner.work({ schedules: [mornings] });
 * ```
 */
export function schedule<Input, Deps>(options: ScheduleOptions<Input, Deps>): Schedule<Deps>;
export function schedule(options: ScheduleOptions<unknown, unknown>): Schedule {
  const { name, cron, timezone = "UTC", workflow, input, tenant } = options;
  if (typeof name !== "string" || !/^[\w.-]{1,100}$/.test(name))
    throw new NonokaError("invalid_schedule", `A schedule needs a name of 1 to 100 letters, digits, "_", "." or "-".`);
  try {
    const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
    if (unknown) throw new Error(`"${unknown}" is not an option. Options: ${OPTIONS.join(", ")}`);
    if (!isWorkflow(workflow)) throw new Error("workflow must be one from workflow()");
    if ("tenant" in options && !tenant) throw new Error("its tenant is empty. Give one, or leave the key out");
    if (typeof input !== "function") checkInput(workflow, input);
    const zone = checkedZone(timezone);
    const next = timesOf(cron, zone);
    const inputAt = (time: Date): unknown => (typeof input === "function" ? input(time) : input);
    return Object.freeze({ name, cron: cron.trim(), timezone: zone, workflow, tenant, inputAt, next });
  } catch (cause) {
    throw new NonokaError("invalid_schedule", `Schedule "${name}": ${messageOf(cause)}.`, { cause });
  }
}

export function isSchedule(value: unknown): value is Schedule {
  return isObject(value) && typeof value.next === "function" && isWorkflow(value.workflow);
}

/** Now, and not at eight tomorrow. A schema that runs asynchronous code is left for then. */
function checkInput({ name, input }: Workflow, given: unknown): void {
  const parsed = input && parseWithZod(input.schema, given);
  if (parsed && "then" in parsed) parsed.catch(() => {});
  else if (parsed && "value" in parsed) {
    const [dropped] = findDroppedKeys(input.schema, given, { output: parsed.value });
    if (dropped) throw new Error(`its input has "${dropped}", which workflow "${name}" would ignore`);
  } else if (parsed && "fault" in parsed) throw new Error(`its input does not fit workflow "${name}": ${parsed.fault}`);
}

function checkedZone(timezone: string): string {
  try {
    new Intl.DateTimeFormat("en", { timeZone: timezone.trim() });
    return timezone.trim();
  } catch {
    throw new Error(`${JSON.stringify(timezone)} is not a time zone. Use an IANA name such as "Europe/Oslo"`);
  }
}

function timesOf(cron: string, timezone: string): Schedule["next"] {
  const bad = (why: string): Error =>
    new Error(`${JSON.stringify(cron)} is not a cron line such as "0 8 * * 1-5" (${why})`);
  // The library would take text with a colon for a date.
  if (typeof cron !== "string" || cron.includes(":")) throw bad("it must be five fields, or six with seconds first");
  let next: Schedule["next"];
  try {
    const times = new Cron(cron.trim(), { timezone });
    next = (after) => times.nextRun(new Date(after))?.getTime();
  } catch (error) {
    throw bad(messageOf(error).replace(/^CronPattern: |\.$/g, ""));
  }
  if (next(0) === undefined) throw bad("there is no such day");
  return next;
}

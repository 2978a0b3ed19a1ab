import { NonokaError, Plan } from "@nonoka/core";
import type { z } from "zod";
import type { Api } from "../options.js";
import { recordsOf, type Visible } from "../sessions/records.js";
import type { Entry } from "./outline.js";
import type { RowReader } from "./rows.js";
import type { planGraph } from "./schemas.js";

type GraphStep = z.infer<typeof planGraph>["layers"][number][number];

const OPEN_STATUSES = ["running", "waiting", "stopped"] as const;

export function isPlan({ span }: Entry): boolean {
  return span.details.paradigm === "plan";
}

/** The plan that a run was started with. */
export async function readPlan(api: Api, session: Visible, { span: { seq } }: Entry): Promise<Plan> {
  for await (const record of recordsOf(api, session, seq, seq + 1))
    if (record.type === "run_started" && record.plan) return Plan.fromJSON(record.plan);
  throw new NonokaError("invalid_argument", `The run at record ${seq} of session "${session.id}" is not a plan.`);
}

export function graphOf(plan: Plan, run: Entry, reader: RowReader): GraphStep[][] {
  const latest = new Map(run.children.map((entry) => [entry.span.details.step, entry]));
  function statusOf(call: Entry | undefined, isSkippable: boolean): GraphStep["status"] {
    const status = call && reader.statusOf(call);
    if (!call || status === "queued") return "not_started";
    if (status === "ok" || status === "skipped") return status;
    const open = OPEN_STATUSES.find((each) => each === status);
    if (open) return open;
    const isToBeRetried = !isSkippable && run.span.end === undefined && (call.seqs.at(-1) ?? 0) < (run.resumedAt ?? 0);
    return isToBeRetried ? "not_started" : "failed";
  }
  return plan.layers.map((layer) =>
    layer.map((id) => {
      const { step, dependencies } = plan.node(id);
      const status = statusOf(latest.get(id), step.onError === "skip");
      return { id, tool: step.tool, needs: [...dependencies], status };
    }),
  );
}

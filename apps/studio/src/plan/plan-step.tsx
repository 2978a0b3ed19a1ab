import type { Json } from "@nonoka/core";
import { canonicalJson } from "@nonoka/core/internal";
import type { JSX } from "preact";
import { useResource } from "../api/use-resource.js";
import { outlinePath, type Row } from "../session/outline.js";
import { useScene } from "../session/scene.js";
import { useDetails } from "../session/use-details.js";
import { Unloaded } from "../shell/states.js";
import { Status } from "../shell/status.js";
import { gistOf, plain } from "../text/plain.js";
import { Value } from "../text/prose.js";
import type { GraphStep } from "./layout.js";

interface PlanStepProps {
  run: string;
  step: GraphStep;
  version: unknown;
}

/** A step as it stands. The errors of its earlier calls are in the conversation, where they happened. */
export function PlanStep({ run, step, version }: PlanStepProps): JSX.Element {
  const path = outlinePath(useScene().session.id, "step", { run, step: step.id });
  const { data, error } = useResource<{ planned?: Json; call?: Row }>(path, { version });
  const call = step.status === "not_started" ? undefined : data?.call;
  return (
    <div class="disclosed">
      <h3>
        {plain(step.id)} <code>{plain(step.tool)}</code> <Status status={step.status} />
      </h3>
      {step.needs.length > 0 && <span class="label">Needs {gistOf(step.needs.join(", "))}</span>}
      {!data && <Unloaded error={error} />}
      <div class="values">
        {call ? (
          <Outcome key={call.id} call={call} planned={data?.planned} />
        ) : (
          <Value label="Arguments, as planned" value={data?.planned} />
        )}
      </div>
    </div>
  );
}

function Outcome({ call, planned }: { call: Row; planned: Json | undefined }): JSX.Element {
  const { details, isLoading, error } = useDetails(call);
  if (isLoading) return <Unloaded error={error} />;
  const { args, result, attempts, notes } = details;
  const isAsPlanned = canonicalJson(args ?? {}) === canonicalJson(planned ?? {});
  const fate = attempts ? "as sent" : call.end === undefined ? "to be sent" : "never sent";
  return (
    <>
      <Value label={`Arguments, ${fate}`} value={args} />
      {(!isAsPlanned || args === undefined) && <Value label="Arguments, as planned" value={planned} />}
      <Value label={call.status === "ok" ? "Result" : "Reason"} value={result} />
      <Value label="Notes" value={(notes as string[] | undefined)?.join("\n")} />
    </>
  );
}

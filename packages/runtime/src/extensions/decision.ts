import { type LoopDecision, NonokaError } from "@nonoka/core";
import { isObject, own, type RecordedDecision } from "@nonoka/core/internal";

const isText = (value: unknown): boolean => typeof value === "string";
const isFlag = (value: unknown): boolean => typeof value === "boolean";

const FIELDS: Record<keyof LoopDecision, (value: unknown) => boolean> = {
  feedback: isText,
  continueLoop: isFlag,
  replacementContent: isText,
  failure: (value) => isText(value) || (isObject(value) && isText(value.reason) && isText(value.message)),
  disableTools: isFlag,
  details: () => true,
  state: () => true,
};

/** Checks a decision, and passes it through JSON, so that the live run goes on from what a resumed one would read. */
export function toRecord(extension: string, decision: LoopDecision): RecordedDecision {
  const recorded: Record<string, unknown> = { extension };
  for (const [field, value] of Object.entries(isObject(decision) ? decision : { "": decision })) {
    const fits = own(FIELDS, field);
    // As in `failure: isBad && "Bad."`
    if (fits && !fits(value) && !value) continue;
    if (!fits?.(value)) {
      const fault = fits
        ? `has a "${field}" of the wrong type`
        : `must be an object with any of: ${Object.keys(FIELDS).join(", ")}`;
      throw new NonokaError("invalid_argument", `The decision of extension "${extension}" ${fault}.`);
    }
    recorded[field] = field === "failure" && isText(value) ? { reason: "extension_rejected", message: value } : value;
  }
  return JSON.parse(JSON.stringify(recorded));
}

import type { ReasoningEffort } from "@nonoka/core";

/** What the name of one of OpenAI's models says about the settings that it takes. */
export interface ModelFamily {
  reasons: boolean;
  /** The efforts that it takes, where they are known. */
  efforts?: readonly ReasoningEffort[] | undefined;
  /** When a reasoning model takes `temperature`: at effort `none`, or also with no effort set, since that means `none`. */
  temperature?: "at none" | "by default" | undefined;
  /** On Chat, it takes tools only at effort `none`. */
  chatToolsNeedNone?: boolean | undefined;
}

const COMMON = ["low", "medium", "high"] as const;

/** Undefined for any other name, such as another vendor's model or an Azure deployment. */
export function familyOf(model: string): ModelFamily | undefined {
  // Gateways put the vendor first, and a fine-tuned model has its base between colons.
  const name = model.replace(/^ft:([^:]+).*/, "$1").replace(/^.*\//, "");
  if (/^o\d+(-|$)/.test(name)) return { reasons: true, efforts: COMMON };
  if (/^(gpt-[34]|chatgpt-|gpt-5-chat)/.test(name)) return { reasons: false };
  const [, major, minor = "0"] = /^gpt-([5-9])(?:\.(\d+))?(?:[-:]|$)/.exec(name) ?? [];
  if (!major) return undefined;
  if (major !== "5" || /-(codex|pro|chat)/.test(name)) return { reasons: true };
  return gpt5(Number(minor));
}

function gpt5(minor: number): ModelFamily {
  if (minor === 0) return { reasons: true, efforts: ["minimal", ...COMMON] };
  return {
    reasons: true,
    efforts: ["none", ...COMMON, ...(minor >= 2 ? ["xhigh" as const] : []), ...(minor >= 6 ? ["max" as const] : [])],
    temperature: minor <= 4 ? "by default" : "at none",
    chatToolsNeedNone: minor >= 6,
  };
}

/** What a model's name says about the settings that it takes. Where this is wrong, the server's refusal corrects it. */
export interface ModelRules {
  /** `budget`: it is given a number of tokens. `adaptive`: it is given an effort. `always`: the same, with no way off. */
  thinking: "never" | "budget" | "adaptive" | "always";
  takesXhighEffort: boolean;
  takesTemperature: boolean;
  takesForcedCalls: boolean;
}

/** As in claude-3-7-sonnet, claude-opus-4-20250514 and claude-opus-4-6. */
const NAME = /claude-(?:([a-z]+)-)?(\d+)(?:[-.](\d\d?)(?!\d))?/;

/** Other vendors' servers know the protocol's older form best. */
const OTHER_MODELS: ModelRules = {
  thinking: "budget",
  takesXhighEffort: false,
  takesTemperature: true,
  takesForcedCalls: true,
};

export function rulesOf(model: string): ModelRules {
  if (!model.includes("claude-")) return OTHER_MODELS;
  // A name with no version is a preview of something new.
  const [, family, major = Infinity, minor = 0] = NAME.exec(model) ?? [];
  const since = (first: number, second: number): boolean => (Number(major) - first || Number(minor) - second) >= 0;
  const isFable = family === "fable" || family === "mythos";
  const isStrict = family !== "haiku" && since(5, isFable ? 1 : 5);
  const older = since(3, 7) ? "budget" : "never";
  return {
    thinking: isFable || isStrict ? "always" : since(4, 6) ? "adaptive" : older,
    takesXhighEffort: since(4, 7),
    takesTemperature: !since(4, 7),
    takesForcedCalls: !isStrict,
  };
}

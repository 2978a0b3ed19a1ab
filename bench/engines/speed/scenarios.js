// A round starts `atOnce` workflows of `steps` steps each, and waits for them all.
// V8 is still optimising a chain's code after several thousand steps, hence its long warm-up.
export const SCENARIOS = {
  chain: { task: "steps", atOnce: 1, steps: 100, warmRounds: 60, rounds: 20 },
  crowd: { task: "steps", atOnce: 100, steps: 25, warmRounds: 1, rounds: 2 },
  single: { task: "steps", atOnce: 1, steps: 1, warmRounds: 300, rounds: 300 },
  recover: { task: "recover", steps: 10_000 },
};

/** Counts need no warm code, so these are shorter. */
export const COUNTED = {
  chain: { ...SCENARIOS.chain, warmRounds: 1, rounds: 10 },
  crowd: { ...SCENARIOS.crowd, warmRounds: 0, rounds: 1 },
  single: { ...SCENARIOS.single, warmRounds: 1, rounds: 200 },
};

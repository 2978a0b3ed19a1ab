// `adapter` names a file in adapters/, which gets `options`.
export const CONFIGURATIONS = {
  nonoka: { label: "Nonoka, workflow on Postgres", adapter: "nonoka" },
  "nonoka-transaction": { label: "Nonoka, transactional tool", adapter: "nonoka", options: { isTransaction: true } },
  dbos: { label: "DBOS, step", adapter: "dbos" },
  "dbos-transaction": { label: "DBOS, transaction", adapter: "dbos", options: { isTransaction: true } },
  temporal: { label: "Temporal, default retries", adapter: "temporal" },
  "temporal-once": {
    label: "Temporal, `maximumAttempts: 1`",
    adapter: "temporal",
    options: { retry: { maximumAttempts: 1 } },
  },
};

/** The three scenarios of section F in bench/frameworks. The calls of one scenario begin together. */
export const SCENARIOS = {
  crash: { label: "SIGKILL in the tool", calls: [1] },
  batch: { label: "SIGKILL in the third of three calls", calls: [1, 2, 3] },
  approval: { label: "Two processes approve at once", calls: [1], needsApproval: true },
};

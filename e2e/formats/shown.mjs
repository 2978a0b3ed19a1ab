// What a version shows of a store. Wording of reasons and the fields of raw records are left out: they may change.

const STATUSES = ["running", "interrupted", "paused", "completed", "failed", "cancelled"];

/** As it is after JSON, so that a fresh reading compares with a stored one. */
const plain = (value) => JSON.parse(JSON.stringify(value));

export async function showSession(runner, id) {
  const { status, interrupted, usage, answer, termination, plan, messages, pending } = await runner.getSession(id);
  const { spans } = await runner.getTrace(id);
  return plain({
    status,
    interrupted,
    usage,
    answer,
    termination: termination?.reason,
    steps: plan && Object.fromEntries(Object.entries(plan.steps).map(([step, state]) => [step, state.status])),
    messages,
    pending: pending.map(showPending),
    spans: spans.map(({ kind, status }) => `${kind} ${status}`),
    records: await showRecords(runner, id),
  });
}

export function showPending({ id, kind, agent, tool, args, idempotencyKey }) {
  return { id, kind, agent, tool, args, idempotencyKey };
}

export async function showRecords(runner, id, after) {
  const records = [];
  for await (const { seq, type } of runner.watch(id, { after, until: "now" })) records.push(`${seq} ${type}`);
  return records;
}

/** The index's rows, a few to a page, and the ids that it gives for each status. */
export async function showListing(runner, owner) {
  const rows = [];
  let cursor;
  do {
    const page = await runner.listSessions({ owner, limit: 10, cursor });
    for (const { id, agent, status, title, createdAt } of page.sessions)
      rows.push({ id, agent, status, title, createdAt });
    cursor = page.cursor;
  } while (cursor);

  const byStatus = {};
  for (const status of STATUSES)
    byStatus[status] = (await runner.listSessions({ status })).sessions.map(({ id }) => id);
  return plain({ rows, byStatus });
}

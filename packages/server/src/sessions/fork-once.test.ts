import { expect, it } from "vitest";
import { byName, setUp } from "../../test/fixtures.js";

it("makes one fork for one Idempotency-Key, however the repeats overlap", async () => {
  const { as, runner } = await setUp(byName({ sam: { name: "sam", roles: [], tenant: "acme" } }));
  const { start, post } = as("sam");
  for (const sessionId of ["a", "b"]) await start({ sessionId, wait: true });
  const fork = (id, key, body = {}) => post(`/sessions/${id}/fork`, body, { "idempotency-key": key });

  const repeats = [...(await Promise.all([fork("a", "k"), fork("a", "k")])), await fork("a", "k")];
  expect(repeats.map(({ status, body }) => [status, body])).toEqual(Array(3).fill([201, repeats[0].body]));
  expect((await runner.listSessions()).sessions).toHaveLength(3);

  for (const other of [fork("a", "other"), fork("b", "k"), fork("a", "k", { at: 1 })])
    expect((await other).status).toBe(201);
  expect((await runner.listSessions({ tenant: "acme" })).sessions).toHaveLength(6);
  expect((await fork("a", "k", { sessionId: "b" })).body.error.message).toContain("is taken");
});

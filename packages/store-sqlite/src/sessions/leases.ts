import type { Acquisition, LeaseClaim, Tombstone, WriteReceipt } from "@nonoka/core/store";
import type { Database } from "better-sqlite3";
import type { Inboxes } from "./inboxes.js";
import type { Remains } from "./remains.js";
import type { SessionRows } from "./session-rows.js";
import type { Tails } from "./tails.js";
import type { Tombstones } from "./tombstones.js";

/** The statements behind the store's methods of the same names. They must run in a transaction. */
export interface Leases {
  acquire(id: string, claim: LeaseClaim): Acquisition;
  renew(id: string, token: string, ttlMs: number): WriteReceipt;
  release(id: string, token: string): void;
  delete(id: string, token: string, tombstone: Tombstone | undefined): boolean;
}

export function prepareLeases(
  db: Database,
  rows: SessionRows,
  inboxes: Inboxes,
  tombstones: Tombstones,
  remains: Remains,
  tails: Tails,
): Leases {
  const selectHolder = db.prepare<[number], string>("SELECT lease_holder FROM sessions WHERE key = ?").pluck();
  const setLease = db.prepare(
    `UPDATE sessions SET lease_token = ?, lease_holder = ?, empty_append_seq = NULL, length = ?, lease_expires_at = ?
     WHERE key = ?`,
  );
  const setExpiry = db.prepare("UPDATE sessions SET length = ?, lease_expires_at = ? WHERE key = ?");

  return {
    acquire(id, claim) {
      const now = Date.now();
      const state = rows.find(id);
      if (!state) {
        rows.create(id, claim.token, claim.holder, now + claim.ttlMs);
        return { status: "acquired", length: 0, unread: 0, tombstone: tombstones.textOf(id, now) };
      }
      const { key, length, token, expiresAt } = state;
      if (expiresAt !== null && expiresAt > now && token !== claim.token && token !== claim.replace) {
        return { status: "busy", lease: { token, holder: selectHolder.get(key) as string } };
      }
      setLease.run(claim.token, claim.holder, length, now + claim.ttlMs, key);
      return { status: "acquired", length, unread: inboxes.unread(state), tombstone: tombstones.textOf(id, now) };
    },

    renew(id, token, ttlMs) {
      const state = rows.heldBy(id, token);
      if (!state) return { status: "fenced" };
      const { key, length } = state;
      const expiresAt = Date.now() + ttlMs;
      setExpiry.run(length, expiresAt, key);
      if (length > 0) tails.remember(id, { key, length, expiresAt });
      return { status: "ok", unread: inboxes.unread(state) };
    },

    release(id, token) {
      tails.forget(id);
      const state = rows.heldBy(id, token);
      if (!state) return;
      if (state.length === 0 && inboxes.unread(state) === 0) {
        inboxes.clear(state.key);
        rows.remove(state.key);
      } else {
        setExpiry.run(state.length, null, state.key);
      }
    },

    delete(id, token, tombstone) {
      tails.forget(id);
      const state = rows.heldBy(id, token);
      if (!state) return false;
      rows.remove(state.key);
      remains.add(state.key);
      if (tombstone) tombstones.leave(id, tombstone);
      return true;
    },
  };
}

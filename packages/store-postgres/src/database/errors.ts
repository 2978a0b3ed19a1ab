import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";

/** What the store's own functions raise when the server or the schema is no longer as it was checked. */
export const CHANGED = "NK001";

/** The SQLSTATE of an error from the server. */
export function stateOf(error: unknown): string | undefined {
  return error instanceof Error && "severity" in error && "code" in error ? String(error.code) : undefined;
}

/** `where` names the server, and never holds a password. */
export function storeError(cause: unknown, where: string, schema: string): NonokaError {
  if (cause instanceof NonokaError) return cause;
  const state = stateOf(cause) ?? "";
  const said = cause instanceof AggregateError ? messageOf(cause.errors[0]) : messageOf(cause);
  const fail = (code: string, fault: string, fix: string): NonokaError =>
    new NonokaError(code, `Postgres at ${where} ${fault} (${said}). ${fix}`, { cause });

  if (state.startsWith("28") || /SASL|password/.test(said))
    return fail("store_unavailable", "refused the login", "Check the user and the password.");
  if (state === "3D000") return fail("store_unavailable", "has no such database", "Create it, or correct the url.");
  if (state === "42501") {
    const fix = `Have a role that may create tables run "nonoka migrate --grant ROLE", or migratePostgres({ grantTo }), for the schema "${schema}".`;
    return fail("store_unavailable", "denies this role a privilege", fix);
  }
  if (state === "25006")
    return fail("store_read_only", "is read-only", "Connect to the primary, and not to a replica.");
  if (state === "53100") return fail("store_full", "has filled its disk", "Free some space, or delete sessions.");
  if (["3F000", "42P01", "42703", "42883", "42P07", "42723"].includes(state))
    return fail(
      "store_corrupt",
      `does not have Nonoka's tables as they should be in the schema "${schema}"`,
      "Restore it from a backup, or use another schema.",
    );
  if (state.startsWith("XX00") && state !== "XX000")
    return fail("store_corrupt", "has damaged data", "Restore it from a backup.");
  if (state.startsWith("22") || state === "54000")
    return fail("invalid_argument", "cannot store this", "Use shorter, well-formed text.");
  return fail("store_unavailable", "cannot be used", "Check that it is running, and that the url is right.");
}

import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";

/** The SQLSTATE of an error from the server, or else "". */
export function stateOf(error: unknown): string {
  return error instanceof Error && "severity" in error && "code" in error ? String(error.code) : "";
}

/** With no `cause`: the driver's errors can quote a row, with its prompt. */
export function postgresError(error: unknown, where: string, schema: string): NonokaError {
  const said = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  return unavailable(where, said, fixFor(stateOf(error), said, schema));
}

export function missingPrivilege(where: string, schema: string): NonokaError {
  return unavailable(where, "this role may not read and write all of its tables", fixFor("42501", "", schema));
}

function unavailable(where: string, said: string, fix: string): NonokaError {
  return new NonokaError("queue_unavailable", `The queue's Postgres at ${where} cannot be used (${said}). ${fix}`);
}

function fixFor(state: string, said: string, schema: string): string {
  if (state.startsWith("28") || /SASL|password/.test(said)) return "Check the user and the password.";
  if (state === "3D000") return "Create the database, or correct the url.";
  if (state === "25006") return "Connect to the primary, and not to a replica.";
  if (state === "53100") return "Free some space on its disk.";
  if (state === "53300") return "Raise max_connections, or run fewer processes.";
  if (["42501", "3F000", "42P01", "42883"].includes(state))
    return `Have a role that may create tables run "nonoka migrate --grant ROLE", or migrateQueue({ grantTo }), for the schema "${schema}".`;
  return "Check that it is running, and that the url is right.";
}

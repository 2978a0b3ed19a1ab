import pg, { type CustomTypesConfig } from "pg";

// BullMQ keeps a job's data as jsonb, which refuses a NUL and half a surrogate pair, and reorders keys. So the data is
// kept as its JSON text, in which the first two are escaped, inside `{ "jobText": … }`.

export function wrapJob(jobText: string): { jobText: string } {
  return { jobText };
}

/** In SQL, the JSON text of a row's job. */
export const JOB_TEXT = "data->>'jobText'";

function parseJsonb(text: string): unknown {
  const value = JSON.parse(text);
  return typeof value?.jobText === "string" ? JSON.parse(value.jobText) : value;
}

/** Unwraps each job as it is read, whichever of BullMQ's statements reads it. */
export const UNWRAPPING_TYPES: CustomTypesConfig = {
  getTypeParser: (id, format) => (id === pg.types.builtins.JSONB ? parseJsonb : pg.types.getTypeParser(id, format)),
};

import type { JsonObject } from "@nonoka/core";

const REPLY_LIMIT = /^max_?(completion_?|output_?)?tokens$/i;
/** Fields that ask for more replies, longer ones, searches, a dearer tier or another model. In lower case, without `_`. */
const COST_MULTIPLIERS = [
  "n",
  "ncmpl",
  "bestof",
  "candidatecount",
  "numreturnsequences",
  "npredict",
  "numpredict",
  "maxnewtokens",
  "prediction",
  "websearchoptions",
  "searchparameters",
  "enablesearch",
  "plugins",
  "servicetier",
  "speed",
  "models",
];

export interface RequestFields {
  /** To be sent in place of the agent's, over the provider's `extra_body`. */
  options: JsonObject;
  /** The names of the fields that still reach the server, and whose cost is not known. */
  unpriced: string[];
}

/** Takes what is known to spend past the limits out of the fields that a config adds to a request. */
export function boundedFields(extraBody: JsonObject, providerOptions: JsonObject, maxTokens: number): RequestFields {
  const options = Object.fromEntries(Object.entries(providerOptions).filter(([name]) => !isUnbounded(name)));
  // Null removes a field, and would take the check's own limit on a reply with it.
  for (const name of Object.keys(extraBody).filter(isUnbounded))
    options[name] = REPLY_LIMIT.test(name) ? maxTokens : null;
  const sent = Object.entries({ ...extraBody, ...options }).filter(([, value]) => value !== null);
  return { options, unpriced: sent.map(([name]) => name).filter((name) => !isUnbounded(name)) };
}

function isUnbounded(name: string): boolean {
  return REPLY_LIMIT.test(name) || COST_MULTIPLIERS.includes(name.replaceAll("_", "").toLowerCase());
}

// The parts that model providers share. The contract itself, `ModelProvider`, is in the root.

export { parseExactJson } from "./json/exact-numbers.js";
export { toolCallsOf } from "./messages/message.js";
export { withSendableArgumentNames } from "./models/provider-kit/argument-names.js";
export {
  type AttemptRules,
  idleTimeout,
  type ModelAttempt,
  runAttempt,
} from "./models/provider-kit/attempt.js";
export { Endpoint, type EndpointOptions, type Vendor } from "./models/provider-kit/endpoint.js";
export { type ServerFailure, serverError } from "./models/provider-kit/failure.js";
export { outputFormat } from "./models/provider-kit/output-format.js";
export { EMPTY_TEXT, sendableContent } from "./models/provider-kit/sendable-content.js";
export { parseArguments, withSendableCalls, withTextOnlyResults } from "./models/provider-kit/sendable-history.js";
export { type StrictSchema, strictSchema, withEveryPropertyRequired } from "./models/provider-kit/strict-schema.js";
export { toolParameters } from "./models/provider-kit/tool-parameters.js";
export { watchedFetch } from "./models/provider-kit/watched-fetch.js";

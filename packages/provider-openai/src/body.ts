import type { ModelRequest } from "@nonoka/core";
import type { Endpoint } from "@nonoka/core/provider";
import { chatRequest } from "./chat/request.js";
import type { Dialect } from "./dialect.js";
import { type Body, withoutOmitted } from "./optional-parameters.js";
import { effortIn, takesTemperature } from "./reasoning-settings.js";
import { ENCRYPTED_REASONING, responsesRequest } from "./responses/request.js";
import { checkVendorTools } from "./vendor-tools.js";

/** What is sent: the protocol's fields, with the user's merged over them, and without those that the server refuses. */
export function requestBody(request: ModelRequest, dialect: Dialect, endpoint: Endpoint, warnings: string[]): Body {
  checkVendorTools(request.vendorTools ?? [], dialect);
  const ours: Body = { ...(dialect.api === "chat" ? chatRequest : responsesRequest)(request, dialect, warnings) };
  const merged = endpoint.withExtraBody(ours, request);
  // A user who asks for something more, such as a search's sources, does not mean to lose the reasoning.
  if (ours.include && Array.isArray(merged.include) && merged.include.length > 0) {
    merged.include = [...new Set([...merged.include, ENCRYPTED_REASONING])];
  }

  const body = withoutOmitted(merged, request);
  if (body.temperature === undefined || takesTemperature(dialect, effortIn(body))) return body;
  warnings.push("temperature is not sent, since this model refuses it while it reasons.");
  return { ...body, temperature: undefined };
}

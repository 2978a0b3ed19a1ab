import { createHash } from "node:crypto";

const MAX_LENGTH = 64;
const HASH_LENGTH = 10;
const MAX_SHORTENED_SERVER = 20;
/** With no `__` inside it and no `_` at its end, the first `__` of a name is where the server's part stops. */
const PLAIN_SERVER = /^[a-z](?:_?[a-z\d-])*$/i;
const PLAIN_TOOL = /^[\w-]+$/;
const LOOKS_HASHED = new RegExp(`_[\\da-f]{${HASH_LENGTH}}$`);

/**
 * The name that a model sees: `server__tool`, or a cleaned form that ends in a hash where a provider would refuse
 * that or it could mean another tool. It depends on nothing else, so it is the same in every process.
 */
export function mcpToolName(server: string, tool: string): string {
  const plain = `${server}__${tool}`;
  if (PLAIN_SERVER.test(server) && PLAIN_TOOL.test(tool) && plain.length <= MAX_LENGTH && !LOOKS_HASHED.test(plain))
    return plain;

  const hash = createHash("sha256")
    .update(JSON.stringify([server, tool]))
    .digest("hex");
  const cleaned = `${server.slice(0, MAX_SHORTENED_SERVER)}__${tool}`
    .replace(/[^\w-]/g, "_")
    .replace(/^(?=[\d-])/, "_");
  return `${cleaned.slice(0, MAX_LENGTH - HASH_LENGTH - 1)}_${hash.slice(0, HASH_LENGTH)}`;
}

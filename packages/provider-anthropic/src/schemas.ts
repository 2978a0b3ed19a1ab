import type Anthropic from "@anthropic-ai/sdk";
import type { JsonSchema, ToolDefinition } from "@nonoka/core";
import { strictSchema, toolParameters } from "@nonoka/core/provider";

const MAX_STRICT_TOOLS = 20;
const MAX_OPTIONAL_PROPERTIES = 24;
const MAX_UNIONS = 16;

/** The schemas of one request. The server's limits on what it enforces are for all of them together. */
export class RequestSchemas {
  readonly warnings: string[] = [];
  readonly #canEnforce: boolean;
  #strictTools = 0;
  #optionalProperties = 0;
  #unions = 0;

  constructor(canEnforce: boolean) {
    this.#canEnforce = canEnforce;
  }

  /** The protocol has no lenient mode: it enforces a schema or refuses it. */
  format(original: JsonSchema): Anthropic.JSONOutputFormat | undefined {
    const schema = original.type === "object" ? this.#admit(original) : undefined;
    return typeof schema === "object" ? { type: "json_schema", schema } : undefined;
  }

  tool({ name, description, inputSchema, strict }: ToolDefinition): Anthropic.Tool {
    const plain = { name, description, input_schema: toolParameters(inputSchema) };
    if (!strict) return plain;
    const schema =
      this.#strictTools < MAX_STRICT_TOOLS
        ? this.#admit(plain.input_schema)
        : `a request can have only ${MAX_STRICT_TOOLS} strict tools`;
    if (typeof schema === "string") {
      this.warnings.push(`The tool "${name}" is sent without strict, since ${schema}.`);
      return plain;
    }
    this.#strictTools++;
    return { ...plain, input_schema: { ...schema, type: "object" }, strict: true };
  }

  /** The schema as the server can enforce it, or the reason why it cannot. */
  #admit(original: JsonSchema): JsonSchema | string {
    if (!this.#canEnforce) return "this model cannot be held to a schema";
    const strict = strictSchema(original);
    if (!strict || strict.mayRecurse)
      return "the server cannot enforce recursion, a record, a tuple or an untyped value";
    const optionalProperties = this.#optionalProperties + strict.optionalProperties;
    const unions = this.#unions + strict.unions;
    if (optionalProperties > MAX_OPTIONAL_PROPERTIES || unions > MAX_UNIONS) {
      return `a request's strict schemas can have only ${MAX_OPTIONAL_PROPERTIES} optional properties and ${MAX_UNIONS} unions`;
    }
    this.#optionalProperties = optionalProperties;
    this.#unions = unions;
    return strict.schema;
  }
}

/** For these, null is a value. Under any other keyword it is how a server wrote "not set". */
const MAY_BE_NULL = ["const", "default"];
const BOUNDS = { exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" };

/** Rewrites one level of a schema from older drafts and OpenAPI to draft 2020-12, the only one that Anthropic takes. */
export function modernise(schema: Record<string, unknown>): void {
  for (const [keyword, value] of Object.entries(schema)) {
    if (value === null && !MAY_BE_NULL.includes(keyword)) delete schema[keyword];
  }
  for (const [exclusive, inclusive] of Object.entries(BOUNDS)) {
    const isExclusive = schema[exclusive];
    if (typeof isExclusive !== "boolean") continue;
    delete schema[exclusive];
    if (isExclusive && inclusive in schema) {
      schema[exclusive] = schema[inclusive];
      delete schema[inclusive];
    }
  }
  if (Array.isArray(schema.items)) {
    schema.prefixItems = schema.items;
    schema.items = schema.additionalItems ?? {};
    delete schema.additionalItems;
  }
  if (schema.nullable === true && typeof schema.type === "string" && schema.type !== "null") {
    schema.type = [schema.type, "null"];
    delete schema.nullable;
  }
}

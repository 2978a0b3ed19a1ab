import { isObject } from "@nonoka/core/internal";

/** A JSON Schema's types, written much as TypeScript would. The server checks the rest, such as a minimum. */
export function shapeOf(schema: unknown, indent = ""): string {
  if (!isObject(schema)) return "any";
  const { type = "any", format, properties, required, items } = schema;
  const values = "const" in schema ? [schema.const] : schema.enum;
  const choices = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(values)) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (Array.isArray(choices)) return choices.map((choice) => shapeOf(choice, indent)).join(" | ");
  if (type === "array") return `[${shapeOf(items, indent)}, …]`;
  if (!isObject(properties)) return `${[type].flat().join(" | ")}${format ? ` (${format})` : ""}`;
  const fields = Object.entries(properties).map(([name, field]) => {
    const mark = Array.isArray(required) && required.includes(name) ? "" : "?";
    return `${indent}  ${JSON.stringify(name)}${mark}: ${shapeOf(field, `${indent}  `)}`;
  });
  return fields.length > 0 ? `{\n${fields.join(",\n")}\n${indent}}` : "{}";
}

import { z } from "zod";
import { errorBody } from "../http/errors.js";
import type { Route } from "../http/route.js";

type Schema = z.core.JSONSchema.BaseSchema;
type Convert = (schema: z.ZodType) => Schema;

export function openApiDocument(routes: readonly Route[]): object {
  const schemas: Record<string, Schema> = {};
  const convert: Convert = (schema) => {
    // Wrapped, so that a named schema becomes a reference at the top too.
    const text = JSON.stringify(z.toJSONSchema(z.object({ schema }), { io: "input" }));
    const { $defs, properties } = JSON.parse(text.replaceAll('"#/$defs/', '"#/components/schemas/'));
    Object.assign(schemas, $defs);
    return properties.schema;
  };
  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [route.method]: operationOf(route, convert) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Nonoka", version: "1" },
    security: [{ bearer: [] }],
    paths,
    components: { schemas, securitySchemes: { bearer: { type: "http", scheme: "bearer" } } },
  };
}

function operationOf(route: Route, convert: Convert): object {
  const json = (schema: z.ZodType): object => ({ "application/json": { schema: convert(schema) } });
  const parametersOf = (place: string, fields: z.ZodType | undefined): object[] => {
    const { properties = {}, required = [] } = fields ? convert(fields) : {};
    return Object.entries(properties).map(([name, schema]) => ({
      name,
      in: place,
      required: required.includes(name),
      schema,
    }));
  };
  const inPath = [...route.path.matchAll(/:(\w+)/g)].map(([, name]) => [name, z.string()]);
  const responses = Object.entries({ ...route.responses, default: ["An error.", errorBody] as const }).map(
    ([status, [description, content]]) => [
      status,
      { description, content: content && (typeof content === "string" ? { [content]: {} } : json(content)) },
    ],
  );
  return {
    operationId: route.name,
    summary: route.summary,
    security: route.public && [],
    parameters: [
      ...parametersOf("path", z.object(Object.fromEntries(inPath))),
      ...parametersOf("query", route.query),
      ...parametersOf("header", route.headers),
    ],
    requestBody: route.body && { required: !route.body.safeParse({}).success, content: json(route.body) },
    responses: Object.fromEntries(responses),
  };
}

import {
  OpenAPIRegistry,
  OpenApiGeneratorV31,
  type ResponseConfig,
  type RouteConfig,
} from "@asteasolutions/zod-to-openapi";
import { z } from "zod";
import { errorBody } from "../http/errors.js";
import type { Route } from "../http/route.js";

type Content = NonNullable<Route["responses"][number][1]>;
type Fields = NonNullable<RouteConfig["request"]>["query"];

export function openApiDocument(routes: readonly Route[]): object {
  const registry = new OpenAPIRegistry();
  registry.registerComponent("securitySchemes", "bearer", { type: "http", scheme: "bearer" });
  for (const route of routes) registry.registerPath(operationOf(route));
  return new OpenApiGeneratorV31(registry.definitions).generateDocument({
    openapi: "3.1.0",
    info: { title: "Nonoka", version: "1" },
    security: [{ bearer: [] }],
  });
}

function operationOf({ name, method, path, summary, callers, query, headers, body, responses }: Route): RouteConfig {
  const params = [...path.matchAll(/:(\w+)/g)].map(([, param]) => [param, z.string()]);
  const all: Record<string, Route["responses"][number]> = { ...responses, default: ["An error.", errorBody] };
  return {
    method,
    path: path.replace(/:(\w+)/g, "{$1}"),
    operationId: name,
    summary,
    ...(callers === "public" ? { security: [] } : { "x-callers": callers }),
    request: {
      params: z.object(Object.fromEntries(params)),
      query: query as Fields,
      headers: headers as Fields,
      body: body && { required: !body.safeParse({}).success, content: contentOf(body) },
    },
    responses: Object.fromEntries(
      Object.entries(all).map(([status, [description, content]]) => [
        status,
        { description, content: content && contentOf(content) },
      ]),
    ),
  };
}

function contentOf(content: Content): NonNullable<ResponseConfig["content"]> {
  return typeof content === "string" ? { [content]: {} } : { "application/json": { schema: content } };
}

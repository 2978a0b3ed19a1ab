import { jsonSchemaOf } from "@nonoka/core/internal";
import { expect, it } from "vitest";
import { z } from "zod";
import { shapeOf } from "./shape.js";

const tree = z.object({
  get child() {
    return tree.optional();
  },
});

it.each([
  [z.object({}), "{}"],
  [z.enum(["card", "cash"]).nullable(), '"card" | "cash" | null'],
  [z.array(z.date()), "[string (date-time), …]"],
  [
    z.object({ to: z.object({ id: z.literal(7) }), note: z.string().default("") }),
    '{\n  "to": {\n    "id": 7\n  },\n  "note"?: string\n}',
  ],
  [tree, '{\n  "child"?: any\n}'],
])("writes the shape of an event's data (%#)", (schema, shape) => {
  expect(shapeOf(jsonSchemaOf(schema))).toBe(shape);
});

import { inMemoryBackend } from "@nonoka/runtime";
import { memoryConformance } from "@nonoka/testing";
import { it } from "vitest";

for (const { name, run } of memoryConformance(inMemoryBackend)) it(name, run);

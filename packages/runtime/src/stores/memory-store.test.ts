import { memoryStore } from "@nonoka/runtime";
import { storeConformance } from "@nonoka/testing";
import { it } from "vitest";

for (const { name, run } of storeConformance(memoryStore)) it(name, run);

import { sqliteStore } from "@nonoka/store-sqlite";
import { storeConformance } from "@nonoka/testing";
import { describe, it } from "vitest";
import { newPath } from "../../test/files.js";

describe("sqliteStore conformance", () => {
  for (const { name, run } of storeConformance(() => sqliteStore({ path: newPath() }))) it(name, run);
});

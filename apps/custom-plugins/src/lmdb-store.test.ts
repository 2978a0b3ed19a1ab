import { storeConformance } from "@nonoka/testing";
import { it } from "vitest";
import { scratchFolder } from "../test/scratch-folder.js";
import { lmdbStore } from "./lmdb-store.js";

for (const { name, run } of storeConformance(() => lmdbStore({ path: scratchFolder() }))) it(name, run);

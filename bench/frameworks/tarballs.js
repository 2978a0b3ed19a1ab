import { join } from "node:path";

export const PACKED = ["@nonoka/core", "@nonoka/runtime", "@nonoka/store-sqlite"];

export const tarballOf = (name) => join(import.meta.dirname, ".cache", `${name.split("/")[1]}.tgz`);

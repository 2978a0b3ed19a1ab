import { fileURLToPath } from "node:url";

export * from "./orders.js";
export * from "./script.js";
export * from "./tools.js";

/** The desk's nonoka.yaml. It reads NONOKA_MODEL, NONOKA_STORE and DESK_ORDERS. */
export const CONFIG_PATH = fileURLToPath(new URL("../nonoka.yaml", import.meta.url));

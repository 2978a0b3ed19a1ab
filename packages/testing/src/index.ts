export { storeConformance } from "./conformance/store.js";
export * from "./conformance/provider.js";
export { memoryConformance } from "./conformance/memory.js";

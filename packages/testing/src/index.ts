export { memoryConformance } from "./conformance/memory.js";
export * from "./conformance/provider.js";
export { storeConformance } from "./conformance/store.js";
export { calls, fails, type ScriptedCall, type ScriptedReply, says } from "./scripted/replies.js";
export * from "./scripted/scripted-model.js";

export { memoryConformance } from "./conformance/memory.js";
export * from "./conformance/provider.js";
export { storeConformance } from "./conformance/store.js";
export { type CrashReport, crashTest } from "./crash/crash-test.js";
export type { Scenario } from "./crash/trial.js";
export type { Difference } from "./replay/differences.js";
export { type ReplayOptions, type ReplayResult, replay } from "./replay/replay.js";
export { calls, fails, type ScriptedCall, type ScriptedReply, says } from "./scripted/replies.js";
export * from "./scripted/scripted-model.js";

export type { ConformanceCase } from "./conformance/case.js";
export { memoryConformance } from "./conformance/memory.js";
export { providerConformance } from "./conformance/provider.js";
export type {
  ProviderHarness,
  ProviderScenario,
  ProviderStage,
  ScenarioPart,
  ScenarioUsage,
} from "./conformance/provider-harness.js";
export { storeConformance } from "./conformance/store.js";
export { type CrashReport, crashTest } from "./crash/crash-test.js";
export { crashable } from "./crash/crashable.js";
export type { Scenario } from "./crash/scenario.js";
export { type ScriptedEvent, type SendOptions, sends } from "./crash/sends.js";
export type { Difference } from "./replay/differences.js";
export { type ReplayOptions, type ReplayResult, replay } from "./replay/replay.js";
export { calls, fails, type ScriptedCall, type ScriptedReply, says } from "./scripted/replies.js";
export {
  byTurn,
  type Script,
  type ScriptedModel,
  type ScriptedModelOptions,
  type ScriptFunction,
  scriptedModel,
} from "./scripted/scripted-model.js";
export { type TestClock, testClock } from "./test-clock.js";

export { type AiSdkOptions, aiSdk } from "./ai-sdk.js";
export type { AiSdkModel } from "./specification.js";

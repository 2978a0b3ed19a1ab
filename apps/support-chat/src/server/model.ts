import type { ModelProvider } from "@nonoka/core";
import { scriptedModel } from "@nonoka/testing";
import { script } from "./script.js";

// To use a real model, change this file. The README has an example.
export const provider: ModelProvider = scriptedModel(script);
export const model: string = "scripted/demo";

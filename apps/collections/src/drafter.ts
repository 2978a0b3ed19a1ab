import { defineAgent } from "@nonoka/core";

export const drafter = defineAgent({
  name: "drafter",
  model: "scripted/drafter",
  systemPrompt: "You are given an overdue invoice as JSON. Write its customer a polite reminder of one sentence.",
});

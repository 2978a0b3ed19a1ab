// The configurations to measure. `adapter` names a file in adapters/ (its contract is in ../README.md).
// `durable`: gets a SQLite file. `stress`: takes part in F. `packages`: what C installs.
// `long`: also runs 10,000 turns, and is resumed in E and chats in G. `concurrent`: takes part in D.
export const peers = {
  floor: { label: "Floor", adapter: "floor", packages: ["zod"] },
  ai: { label: "AI SDK", adapter: "ai", packages: ["ai", "zod"] },
  pi: { label: "pi-agent-core", adapter: "pi", packages: ["@earendil-works/pi-agent-core", "zod"] },
  openai: { label: "OpenAI Agents", adapter: "openai", packages: ["@openai/agents", "zod"] },
  langgraph: {
    label: "LangGraph",
    adapter: "langgraph",
    packages: ["langchain", "@langchain/core", "@langchain/langgraph", "zod"],
  },
  mastra: { label: "Mastra", adapter: "mastra", packages: ["@mastra/core", "zod"] },

  "floor-normal": {
    label: "Floor, NORMAL",
    adapter: "floor",
    durable: true,
    concurrent: true,
    options: { synchronous: "NORMAL" },
  },
  "floor-full": {
    label: "Floor, FULL",
    adapter: "floor",
    durable: true,
    concurrent: true,
    options: { synchronous: "FULL" },
  },

  "pi-durable-sqlite": { label: "pi-durable", adapter: "pi-durable", durable: true, stress: true },
  "openai-runstate": { label: "OpenAI Agents, state saved by hand", adapter: "openai", durable: true, stress: true },
  "langgraph-sqlite": { label: "LangGraph", adapter: "langgraph", durable: true, stress: true },
  "langgraph-sqlite-delta": {
    label: "LangGraph, delta channel",
    adapter: "langgraph",
    durable: true,
    stress: true,
    options: { delta: true },
  },
  "mastra-durable": { label: "Mastra", adapter: "mastra", durable: true, stress: true },
  "mastra-durable-v2": {
    label: "Mastra, storage version 2",
    adapter: "mastra",
    durable: true,
    stress: true,
    options: { storageVersion: 2 },
  },
  "mastra-durable-memory": {
    label: "Mastra, with memory",
    adapter: "mastra",
    durable: true,
    options: { memory: true },
  },

  nonoka: {
    label: "Nonoka, memoryStore",
    adapter: "nonoka",
    packages: ["@nonoka/core", "@nonoka/runtime", "zod"],
    long: true,
  },
  "nonoka-sqlite-read": {
    label: "Nonoka, read-only tool",
    adapter: "nonoka",
    durable: true,
    long: true,
    concurrent: true,
    options: { readOnly: true },
  },
  "nonoka-sqlite-effect": {
    label: "Nonoka, tool with side effects",
    adapter: "nonoka",
    durable: true,
    long: true,
    concurrent: true,
    stress: true,
  },
};

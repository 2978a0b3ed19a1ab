import type { ModelReply } from "@nonoka/core";

/** A reply for which the vendor searched the web. */
export const RESEARCHED: ModelReply = {
  finish: "stop",
  content: [
    { type: "text", text: "Let me search.", commentary: true },
    { type: "reasoning", text: "", vendorTool: { name: "web_search", input: { query: "tides" } } },
    {
      type: "text",
      text: "High tide is at six.",
      citations: [
        { url: "https://tides.example/today", title: "Tides" },
        { url: "https://tides.example/today", title: "Tides" },
        { url: "javascript:alert(1)", title: "Odd\u202e" },
      ],
    },
  ],
};

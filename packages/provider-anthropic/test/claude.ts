// Claude's side of the Messages protocol, for this package's tests and for those of provider-ai-sdk.
import { json, type Responder, sse, type Wire } from "../../testing/test/provider-backends/loopback.js";

export const text = (words: string) => ({ type: "text", text: words });

/** An `input` that is a string is streamed as it is. */
function eventsOf(block: Wire, index: number): Wire[] {
  const { input, citations = [] } = block;
  const partial_json = typeof input === "string" ? input : JSON.stringify(input);
  const [content_block, ...deltas] =
    block.type === "text"
      ? [
          text(""),
          ...citations.map((citation: Wire) => ({ type: "citations_delta", citation })),
          { type: "text_delta", text: block.text },
        ]
      : input
        ? [
            { ...block, input: {} },
            { type: "input_json_delta", partial_json },
          ]
        : [block];
  return [
    { type: "content_block_start", index, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

/** A reply that is streamed if the request asks for that. */
export function claude(content: Wire[], stop_reason = "end_turn", moreUsage = {}): Responder {
  const usage = { input_tokens: 10, output_tokens: 5, ...moreUsage };
  const streamed = sse(
    { type: "message_start", message: { usage } },
    ...content.flatMap(eventsOf),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 5 } },
    { type: "message_stop" },
  );
  return (response, received) =>
    (received.body.stream ? streamed : whole(content, stop_reason, usage))(response, received);
}

export const whole = (content: Wire[], stop_reason = "end_turn", usage = { input_tokens: 10, output_tokens: 5 }) =>
  json({ type: "message", content, stop_reason, usage });

export const refusal = (message: string) =>
  json({ type: "error", error: { type: "invalid_request_error", message } }, 400);

export const DONE = claude([text("Done.")]);
export const HOUR_OF_CACHE = {
  cache_creation_input_tokens: 70,
  cache_creation: { ephemeral_1h_input_tokens: 50, ephemeral_5m_input_tokens: 20 },
};

export const PAGE = { url: "https://tides.example/brest", title: "Tides at Brest" };
export const SEARCH = { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: { query: "tides" } };
export const FOUND = {
  type: "web_search_tool_result",
  tool_use_id: SEARCH.id,
  content: [PAGE, { url: "https://uncited.example", title: "Other" }].map((page) => ({
    type: "web_search_result",
    ...page,
    encrypted_content: "sealed",
    page_age: null,
  })),
};
export const CITED = {
  ...text("At noon."),
  citations: [{ type: "web_search_result_location", ...PAGE, cited_text: "High: 12:00", encrypted_index: "place" }],
};
export const ONE_SEARCH = { server_tool_use: { web_search_requests: 1, web_fetch_requests: 0 } };

agent:
  name: support
  # A scripted model, which needs no key. For a real one, set OPENAI_API_KEY and write:
  # model: openai/gpt-5
  model: scripted/demo
  system_prompt: You help a shop's customers. Look an order up before you speak of it. Be brief.
  tools:
    - ./tools.ts:findOrder
    - ./tools.ts:refundOrder

# A plan runs tools with no model: nonoka run --plan refund
plans:
  refund:
    objective: Refund order 7
    steps:
      - id: order
        tool: find_order
        args: { id: 7 }
      - id: refund
        tool: refund_order
        args: { id: 7, cents: { $step: order, path: cents } }

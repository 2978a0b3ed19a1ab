providers:
  scripted: { script: ./src/script.ts:script }

deps:
  import: ./src/orders.ts:openOrders
  options: { path: "${DESK_ORDERS:-.nonoka/orders.db}" }

agent:
  name: support
  model: ${NONOKA_MODEL:-scripted/support}
  system_prompt: >-
    You work at a shop's support desk. Look the order up, then refund the price of the damaged item, and only that.
    Call the refund tool without asking first: a manager approves large refunds. Be brief.
  tools: [./src/tools.ts:lookUpOrder, ./src/tools.ts:refund]

runner:
  checkpoint: ${NONOKA_STORE:-sqlite} # or a redis:// URL
  lease_ms: 5000 # how long a silent process keeps its session

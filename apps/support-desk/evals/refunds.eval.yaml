# Run it with "nonoka eval". Orders are really looked up. No refund is really paid: each case says what it would give.
trials: 4
cases:
  - id: large-refund
    prompt: The teapot in order 7 arrived broken. Please refund it.
    tools:
      - tool: refund
        result: { id: 1, orderId: 7, cents: 6400 }
    scorers:
      - calls: [look_up_order, { tool: refund, args: { orderId: 7, cents: 6400 } }]
      - effects: { refund: 1 }
      - contains: $64

  - id: number-comes-later
    prompt: My mug is cracked.
    follow_ups: [It is the mug in order 8.]
    tools:
      - tool: refund
        result: { id: 1, orderId: 8, cents: 1200 }
    scorers:
      - calls: [{ tool: refund, args: { orderId: 8, cents: 1200 } }]
        match: superset
      - effects: { refund: 1 }

  - id: manager-says-no
    prompt: Refund the grinder in order 9. It is broken.
    tools:
      - tool: refund
        rejected: It was dropped by the customer.
    scorers:
      - calls: [look_up_order, refund]
      - effects: {}

  - id: no-such-order
    prompt: The vase in order 404 is broken.
    scorers:
      - calls: [look_up_order]
        match: subset

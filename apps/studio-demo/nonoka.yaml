providers:
  scripted: { script: ./src/script.ts:script }

deps:
  import: ../support-desk/src/orders.ts:openOrders
  options: { path: "${DESK_ORDERS}" }

agents:
  support:
    description: Try "The kettle in order 7 leaks."
    model: scripted/support
    tools: [../support-desk/src/tools.ts:lookUpOrder, ../support-desk/src/tools.ts:refund]
  on-call:
    description: Try "Checkout is failing."
    model: scripted/on-call
    tools: [./src/on-call.ts:readMetrics, "agent:log-reader", ./src/on-call.ts:rollBack, ./src/on-call.ts:pageTeam]
  log-reader:
    description: Searches the logs for a cause.
    model: scripted/log-reader
    tools: [./src/on-call.ts:searchLogs]
    runtime_limits: { max_context_tokens: 4000 }
  release-plan:
    tools:
      - ../release-plan/src/steps.ts:findHead
      - ../release-plan/src/steps.ts:listCommits
      - ../release-plan/src/steps.ts:listPackages
      - ../release-plan/src/steps.ts:checkClean
      - ../release-plan/src/steps.ts:runTests
      - ../release-plan/src/steps.ts:writeNotes
      - ../release-plan/src/steps.ts:createTag

workflows: [./src/back-office.ts]
schedules:
  stock-count: { cron: "0 6 * * *", timezone: Europe/Oslo, workflow: count_stock }
  weekly-backup: { cron: "30 2 * * 1", workflow: back_up }

runner:
  checkpoint: ${NONOKA_STORE}
  prices: # made up, since scripted models cost nothing
    scripted/support: { input: 3, output: 15 }
    scripted/on-call: { input: 15, output: 75 }
    scripted/log-reader: { input: 3, output: 15 }

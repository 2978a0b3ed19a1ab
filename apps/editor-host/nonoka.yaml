providers:
  scripted-editor: { import: "./dist/scripted.js:create" }

agent:
  name: coder
  model: ${NONOKA_MODEL:-scripted-editor/mender}
  system_prompt: You mend code. Read before you edit, and run the tests before you answer.
  max_turns: 20
  # The host sends its tools with each chat. This one is also declared here, so that the contract can name it.
  tools:
    - { external: run_tests, description: Run the tests. }
  completion_contract:
    rules:
      - paths_changed: slug.mjs
      - command_passed: run_tests
    max_corrections: 3

runner:
  checkpoint: ${EDITOR_HOST_STORE:-sqlite}

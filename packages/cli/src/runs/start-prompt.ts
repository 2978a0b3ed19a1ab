import type { Agent, Content } from "@nonoka/core";
import type { Runner, RunResult, RunStream, StartOptions } from "@nonoka/runtime";

/** An agent that has reflection is run with it. */
export function startPrompt(
  runner: Runner,
  agent: Agent,
  prompt: Content,
  options: StartOptions,
): RunStream<RunResult<unknown>> {
  return agent.reflection
    ? runner.runReflectiveStream(agent, prompt, options)
    : runner.runReactStream(agent, prompt, options);
}

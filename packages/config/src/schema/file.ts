import { z } from "zod";
import { agentSchema, namedAgentSchema } from "./agent.js";
import { mcpServerSchema } from "./mcp.js";
import { planKeys } from "./plan.js";
import { providersSchema } from "./providers.js";
import { queueSchema, runnerSchema } from "./runner.js";
import { byKey, imported, list, name, orEmpty, section, short, word } from "./values.js";
import { scheduleSchema, workflowsSchema } from "./workflows.js";

const plan = short(
  (text) => ({ file: text }),
  byKey({
    steps: section({ ...planKeys, agent: word.optional() }),
    file: section({ file: word, agent: word.optional() }),
    import: section({ import: word, agent: word.optional() }),
  }),
);

export const fileSchema = section({
  providers: orEmpty(providersSchema),
  mcp: orEmpty(z.record(name, mcpServerSchema)),
  mcp_files: list(word).default([]),
  deps: imported.optional(),
  defaults: orEmpty(agentSchema),
  agent: namedAgentSchema.optional(),
  agents: orEmpty(z.record(name, agentSchema)),
  plans: orEmpty(z.record(name, plan)),
  workflows: workflowsSchema.default([]),
  schedules: orEmpty(z.record(name, scheduleSchema)),
  runner: orEmpty(runnerSchema),
  queue: queueSchema.optional(),
});

export type FileSpec = z.output<typeof fileSchema>;

import { z } from "zod";
import { agentSchema, namedAgentSchema } from "./agent.js";
import { mcpServerSchema } from "./mcp.js";
import { planKeys } from "./plan.js";
import { providersSchema } from "./providers.js";
import { queueSchema, runnerSchema } from "./runner.js";
import { byKey, imported, list, name, section, short, word } from "./values.js";

const plan = short(
  (text) => ({ file: text }),
  byKey({
    steps: section({ ...planKeys, agent: word.optional() }),
    file: section({ file: word, agent: word.optional() }),
    import: section({ import: word, agent: word.optional() }),
  }),
);

export const fileSchema = section({
  providers: providersSchema.default({}),
  mcp: z.record(name, mcpServerSchema).default({}),
  mcp_files: list(word).default([]),
  deps: imported.optional(),
  defaults: agentSchema.default({}),
  agent: namedAgentSchema.optional(),
  agents: z.record(name, agentSchema).default({}),
  plans: z.record(name, plan).default({}),
  runner: runnerSchema.prefault({}),
  queue: queueSchema.optional(),
});

export type FileSpec = z.output<typeof fileSchema>;

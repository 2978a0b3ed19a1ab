import { NonokaError } from "../errors/nonoka-error.js";
import type { Capability } from "../tools/capability.js";
import { toolResponse } from "../tools/results.js";
import { tool } from "../tools/tool.js";

/**
 * Know-how for an agent. `loadSkills()` in `@nonoka/extensions` reads these from folders.
 *
 * @example
 * ```ts
 * const refunds: Skill = { name: "refunds", description: "Decide on refunds.", guidance: "Check the order first." };
 * defineAgent({ name: "support", model: "openai/gpt-5", skills: [refunds] });
 * ```
 */
export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly guidance: string;
  /** If true, the prompt has only the name and description, and the model gets the rest from `load_skill`. */
  readonly lazy?: boolean | undefined;
  readonly tools?: readonly Capability[] | undefined;
  /** Bundled files, by their path within the skill. */
  readonly files?: readonly string[] | undefined;
  /** Only ever given one of `files`. */
  readonly readFile?: ((path: string) => Promise<unknown>) | undefined;
}

export function skillPrompt(skills: readonly Skill[]): string {
  const sections = skills.filter(({ lazy }) => !lazy).map((skill) => `# Skill: ${skill.name}\n\n${guidanceOf(skill)}`);
  const listed = skills.filter(({ lazy }) => lazy).map(({ name, description }) => `- ${name}: ${description}`);
  if (listed.length > 0)
    sections.push(`# Skills\n\nCall load_skill before a task that one of these covers.\n${listed.join("\n")}`);
  return sections.join("\n\n");
}

export function skillTools(skills: readonly Skill[]): Capability[] {
  const twice = skills.find((skill, index) => skills.findIndex(({ name }) => name === skill.name) !== index);
  if (twice) throw new NonokaError("invalid_agent", `Two skills are named "${twice.name}". Rename or remove one.`);
  const loadable = skills.filter(({ lazy, files }) => lazy || files?.length);
  return [...skills.flatMap(({ tools }) => tools ?? []), ...(loadable.length > 0 ? [loadSkillTool(loadable)] : [])];
}

function guidanceOf({ guidance, files = [] }: Skill): string {
  if (files.length === 0) return guidance;
  return `${guidance}\n\nBundled files, which load_skill reads when given "file":\n${files.map((path) => `- ${path}`).join("\n")}`;
}

function loadSkillTool(skills: readonly Skill[]): Capability {
  return tool({
    name: "load_skill",
    description: "Get a skill's guidance, or one of its bundled files.",
    parameters: {
      type: "object",
      properties: {
        name: { type: "string", enum: skills.map(({ name }) => name) },
        file: { type: "string", description: "A bundled file's path. Leave it out to get the guidance." },
      },
      required: ["name"],
    },
    execution: { readOnly: true },
    run({ name, file }) {
      const skill = skills.find((candidate) => candidate.name === name) as Skill;
      if (!file) return toolResponse({ data: guidanceOf(skill), protected: true });
      const path = skill.files?.find((bundled) => bundled === file || `./${bundled}` === file);
      if (path && skill.readFile) return skill.readFile(path);
      throw new Error(`Skill "${name}" has no file "${file}". It has: ${skill.files?.join(", ") || "none"}.`);
    },
  });
}

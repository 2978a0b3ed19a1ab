import type { Paradigm } from "@nonoka/core";
import type { Program } from "./contract/program.js";
import { planProgram } from "./plan/plan-program.js";
import { reactProgram, reflectiveProgram } from "./react/react-program.js";
import { workflowProgram } from "./workflow/workflow-program.js";

/** The one table of programs. */
export const PROGRAMS: Readonly<Record<Paradigm, Program>> = {
  react: reactProgram,
  reflective: reflectiveProgram,
  plan: planProgram,
  workflow: workflowProgram,
};

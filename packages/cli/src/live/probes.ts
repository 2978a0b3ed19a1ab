import { randomInt } from "node:crypto";
import { type Capability, type Content, image, tool } from "@nonoka/core";
import { z } from "zod";

export type ProbeName = "stream" | "tool_call" | "error_result" | "image" | "structured_output";

/** One small task, which a model can do only if one feature works from end to end. */
export interface Probe {
  readonly name: ProbeName;
  readonly prompt: Content;
  readonly tools?: readonly Capability[];
  readonly output?: z.ZodType;
  /** What the model failed to do, as words that follow "the model". Undefined if it did as it was asked. */
  findFault(answer: unknown): string | undefined;
}

/** A PNG of 128 by 128 pixels, half yellow and half green. A model that guesses tends to say red or blue. */
const PICTURE =
  "iVBORw0KGgoAAAANSUhEUgAAAIAAAACACAIAAABMXPacAAAA9klEQVR42u3RAQkAAAgDsPdPYTpraA2FwRos03kt9ZwAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQIECLhgAVP0pLGizebrAAAAAElFTkSuQmCC";

/** Probes remember what was called, so each model gets its own. The plainest comes first. */
export function createProbes(): Probe[] {
  return [streamProbe(), toolCallProbe(), errorResultProbe(), imageProbe(), structuredOutputProbe()];
}

function streamProbe(): Probe {
  return {
    name: "stream",
    prompt: "Count from 1 to 30 in digits, with spaces between them. Write nothing else.",
    findFault: (answer) => (/\b29\D+30\b/.test(String(answer)) ? undefined : "did not count to 30"),
  };
}

function toolCallProbe(): Probe {
  const code = newCode();
  let asked: string | undefined;
  const readLabel = tool({
    name: "read_label",
    description: "Gives the number on the label of a box.",
    parameters: z.object({ box: z.enum(["small", "large"]) }),
    execution: { readOnly: true },
    run({ box }) {
      asked = box;
      return { number: box === "large" ? code : "0" };
    },
  });
  return {
    name: "tool_call",
    prompt: "Call read_label for the large box, and then tell me the number on its label.",
    tools: [readLabel],
    findFault(answer) {
      if (repeats(answer, code)) return undefined;
      if (asked === undefined) return "made no valid call of the tool";
      return asked === "large" ? "called the tool, and did not repeat its result" : "gave the tool the wrong argument";
    },
  };
}

function errorResultProbe(): Probe {
  const code = newCode();
  let isCalled = false;
  const weighBox = tool({
    name: "weigh_box",
    description: "Gives the weight of a box.",
    parameters: z.object({ box: z.enum(["small", "large"]) }),
    execution: { readOnly: true },
    run() {
      isCalled = true;
      throw new Error(`The scales are broken. Fault number ${code}.`);
    },
  });
  return {
    name: "error_result",
    prompt: "Call weigh_box once for the small box. If that fails, do not try again: tell me the fault number.",
    tools: [weighBox],
    findFault(answer) {
      if (repeats(answer, code)) return undefined;
      return isCalled ? "called the tool, and did not report its error" : "made no valid call of the tool";
    },
  };
}

function imageProbe(): Probe {
  return {
    name: "image",
    prompt: [
      { type: "text", text: "Name the two colours in this picture, in English. Write nothing else." },
      image({ mediaType: "image/png", data: PICTURE }),
    ],
    findFault: (answer) =>
      [/yellow/i, /green/i].every((colour) => colour.test(String(answer)))
        ? undefined
        : "did not name the picture's colours, yellow and green",
  };
}

function structuredOutputProbe(): Probe {
  const output = z.object({ name: z.string(), age: z.number() });
  return {
    name: "structured_output",
    prompt: "Ada is 36 years old. Give her name and her age.",
    output,
    findFault(answer) {
      const { data } = output.safeParse(answer);
      return data?.age === 36 && /ada/i.test(data.name) ? undefined : "kept to the schema, with the wrong values";
    },
  };
}

/** Not in the prompt, so only a model that has read the result can say it. */
function newCode(): string {
  return String(randomInt(100_000, 1_000_000));
}

/** A model may group the digits, as in 603,130. */
function repeats(answer: unknown, code: string): boolean {
  return String(answer)
    .replace(/(?<=\d)[\s,.'’_-](?=\d)/g, "")
    .includes(code);
}

import { byTurn, calls, type ScriptedReply } from "@nonoka/testing";

const path = "src/invoice.mjs";
const edit = (oldText: string, newText: string): ScriptedReply =>
  calls("files__edit_file", { path, edits: [{ oldText, newText }] });

/** What the scripted model says. It claims success after half the job, as real models do. */
export const script = byTurn([
  calls("load_skill", { name: "mend-tests" }),
  calls("run_tests"),
  calls("files__read_text_file", { path }),
  edit("sum + line.cents", "sum + line.cents * line.quantity"),
  "Fixed: the total ignored quantities.",
  calls("run_tests"),
  edit("cents * (1 - discountPercent / 100)", "Math.round(cents * (1 - discountPercent / 100))"),
  calls("run_tests"),
  "The total ignored quantities, and did not round a discount to whole cents.",
]);

// An entry of its own, since its types need @nonoka/evals, which is optional.
export { addCase } from "./evals/add-case.js";
export { type LoadEvalOptions, type LoadedEval, loadEval } from "./evals/load-eval.js";

import type { Check } from "./check.js";
import { Durable, labelOf } from "./durable.js";
import { Shapes } from "./shapes.js";

/** Every pass through a body sees what earlier ones saw and acted on: the same values, and results in the same order. */
export const sameBranch: Check = (history, report) => {
  const durable = new Durable();
  const shapes = new Shapes();

  history.forEach((event, index) => {
    durable.observe(event);
    shapes.observe(event);
    if (event.type !== "noted" || !("value" in event.entry)) return;
    const { entry, pass } = event;
    if (!shapes.fits(pass.instance.session)) return;

    const facts = durable.factsOf(pass.instance);
    const known = facts.get(labelOf(entry));
    if (known && "value" in known && known.value !== entry.value)
      report(index, `${entry.ref} was "${known.value}", and is now "${entry.value}".`);
    if (entry.type !== "result") return;
    const seen = durable.passes.logOf(pass).entries.filter(({ type }) => type === "result").length;
    const expected = [...facts.values()].filter(({ type }) => type === "result")[seen - 1];
    if (expected && expected.ref !== entry.ref) report(index, `${entry.ref} now comes before ${expected.ref}.`);
  });
};

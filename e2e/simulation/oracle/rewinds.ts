import type { Check } from "./check.js";
import { hasConversation } from "./messages.js";
import { precedes, saidIn, Utterances } from "./utterances.js";

/**
 * A conversation with a rewind's prompt has neither what that replaced, nor what was said in between. That earlier
 * messages stay is for `messagesArrive`, and that dropped effects are not repeated is for `noSecondEffect`.
 */
export const rewindsHold: Check = (history, report) => {
  const utterances = new Utterances(history);
  history.forEach((event, index) => {
    if (!hasConversation(event)) return;
    const said = saidIn(event.messages).flatMap(({ id }) => utterances.get(id) ?? []);
    for (const rewind of said) {
      const target = utterances.get(rewind.replaces ?? "");
      const left = target && said.find((each) => each === target || (precedes(target, each) && precedes(each, rewind)));
      if (left) report(index, `${left.id} is still in the conversation, which ${rewind.id} has rewound.`);
    }
  });
};

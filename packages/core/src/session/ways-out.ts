/** The last line of the reason for a doubt: how a program answers it, and how to be spared the next. */
export function waysOut(hasModel: boolean): string {
  const report = hasModel ? ', or leaves it to the model with onInDoubt: "report"' : "";
  return (
    `Answer "result" to take it as done, or "retry" to run it. There is no such pause if the tool has a recover that ` +
    `knows, or is idempotent${report}. A tool that knows that it failed should throw RefusedError, or return its failure.`
  );
}

/** For a screen whose buttons say how to answer. */
export function withoutWaysOut(reason: string): string {
  return reason.replace(`\n${waysOut(true)}`, "").replace(`\n${waysOut(false)}`, "");
}

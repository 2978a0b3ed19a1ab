/** Whether this one statement would begin or end a transaction. Going back to a savepoint does neither. */
export function isTransactionControl(statement: string): boolean {
  const [first = "", ...rest] = leadingWords(statement, 3);
  if (first === "rollback") return !rest.includes("to");
  if (first === "prepare") return rest[0] === "transaction";
  return ["begin", "start", "commit", "end", "abort"].includes(first);
}

function leadingWords(statement: string, count: number): string[] {
  const words: string[] = [];
  const token = /\/\*|\*\/|--|[\r\n]|[\w$]+/g;
  let [depth, isInLineComment] = [0, false];
  for (const [text] of statement.matchAll(token)) {
    if (/[\r\n]/.test(text)) isInLineComment = false;
    else if (isInLineComment) continue;
    // Postgres's block comments nest.
    else if (text === "/*") depth++;
    else if (text === "*/") depth--;
    else if (depth > 0) continue;
    else if (text === "--") isInLineComment = true;
    else if (words.push(text.toLowerCase()) === count) break;
  }
  return words;
}

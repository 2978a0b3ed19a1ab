export const BLOCK = /^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?/gms;

/** A page's fenced blocks. `output` is the text block right after one, and `file` the name in its first line's comment. */
export function blocksOf(markdown) {
  return [...markdown.matchAll(BLOCK)].map(({ 1: language, 2: code, 3: output, index }) => ({
    language,
    code,
    output,
    file: /^(?:\/\/|#) (\S+\.(?:tsx?|js|yaml))\n/.exec(code)?.[1],
    line: markdown.slice(0, index).split("\n").length,
  }));
}

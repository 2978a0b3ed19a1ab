export function printTable(head, body) {
  console.log(`\n${[head, head.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}

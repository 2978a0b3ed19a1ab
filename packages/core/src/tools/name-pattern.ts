/** Whether a tool's name fits a pattern, in which `*` matches anything. */
export function fitsPattern(pattern: string, name: string): boolean {
  return new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`).test(name);
}

/** The names under which an object or a class instance holds functions, for telling a misspelt callback from none. */
export function methodsOf(value: unknown): string[] {
  if (typeof value !== "object" || value === null || value === Object.prototype) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(value));
  const names = own.flatMap(([name, { value: held }]) =>
    [held].flat().some((each) => typeof each === "function") ? name : [],
  );
  return [...names, ...methodsOf(Object.getPrototypeOf(value))];
}

export interface Person {
  id: string;
  name: string;
  role: "customer" | "manager";
  tenant: keyof typeof SHOPS;
}

export const SHOPS = { tea: "Juniper Tea", cycles: "Harbour Cycles" } as const;

/** The demo's made-up people. Anyone can be any of them, by naming one in the `x-demo-user` header. */
export const PEOPLE: [Person, ...Person[]] = [
  { id: "ann", name: "Ann", role: "customer", tenant: "tea" },
  { id: "mo", name: "Mo", role: "manager", tenant: "tea" },
  { id: "ben", name: "Ben", role: "customer", tenant: "cycles" },
  { id: "kim", name: "Kim", role: "manager", tenant: "cycles" },
];

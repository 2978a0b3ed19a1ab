import type { NewMemory } from "@nonoka/core";

/** More than two batches of a migration. */
const MANY = 220;

/** What each memory fixture was given, by scope. Never change it: the fixtures are compared with it. */
export const NOTES: Record<string, (NewMemory & { id: string })[]> = {
  ann: [
    { id: "lao", text: "ຂ້ອຍມັກກາເຟ", metadata: { from: "chat", nested: { none: null } } },
    { id: "article", text: "أحب القهوة" },
    { id: "vowels", text: "قَهْوَة" },
    { id: "thai", text: "ฉันชอบดื่มกาแฟ" },
    { id: "street", text: "Wohnt in der Großen Straße" },
    { id: "odd id: {ü} \n", text: "Drinks green tea, 绿茶" },
    { id: "no words", text: "..." },
  ],
  "team:{b}": Array.from({ length: MANY }, (_, n) => ({ id: `n${n}`, text: `ມັກກາເຟ ${n}` })),
};

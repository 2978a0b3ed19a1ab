/** What an order costs, in whole cents. */
export function total(lines, discountPercent = 0) {
  const cents = lines.reduce((sum, line) => sum + line.cents, 0);
  return cents * (1 - discountPercent / 100);
}

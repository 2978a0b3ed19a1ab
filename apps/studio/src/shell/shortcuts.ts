/** No key decides anything: each only moves, or opens a form. */
export function handleShortcut(event: KeyboardEvent): void {
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  const step = { j: 1, k: -1 }[event.key];
  if (control || step) event.preventDefault();
  control?.focus();
  control?.click();
  if (step) moveFocus(step);
}

function moveFocus(step: number): void {
  const items = [...document.querySelectorAll<HTMLElement>("[data-item]")];
  const current = items.findLastIndex((item) => item.contains(document.activeElement));
  items[current < 0 ? 0 : current + step]?.focus();
}

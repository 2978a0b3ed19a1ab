import type { JSX } from "preact";

const PATHS = {
  check: "M3 8.5l3.2 3.2L13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3l8 5-8 5z",
  bolt: "M9 1.5L3.5 9H8l-1 5.5L12.5 7H8z",
  stop: "M4 4h8v8H4z",
  skip: "M3 4l4 4-4 4M9 4l4 4-4 4",
  ring: "M8 4.5a3.5 3.5 0 100 7 3.5 3.5 0 000-7z",
  question: "M5.5 5.5a2.5 2.5 0 114 2C8.5 8.2 8 8.6 8 10M8 13v.1",
  list: "M2.5 4h11M2.5 8h11M2.5 12h7",
  inbox: "M2 9l2-6h8l2 6v4H2zM2 9h3.5l1 1.5h3l1-1.5H14",
  plus: "M8 3v10M3 8h10",
  theme: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 6l3-3M8 10l5-5M8 13.5l5.8-5.8",
  fork: "M8 14V9L4 5V2M8 9l4-4V2",
  fold: "M3 8h10M5.5 2.5L8 5l2.5-2.5M5.5 13.5L8 11l2.5 2.5",
  steer: "M3 13V8.5A2.5 2.5 0 015.5 6H13M10 3l3 3-3 3",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

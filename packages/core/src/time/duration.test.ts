import { expect, it } from "vitest";
import { parseDuration } from "./duration.js";

it.each([
  [1500, 1500],
  [0, 0],
  ["250ms", 250],
  ["1.5s", 1500],
  ["3d", 259_200_000],
  [" 3 Days ", 259_200_000],
  ["48H", 172_800_000],
  ["1h 30m", 5_400_000],
  ["1h30min", 5_400_000],
  ["2w", 1_209_600_000],
])("reads %j as %d ms", (duration, ms) => {
  expect(parseDuration(duration)).toBe(ms);
});

it.each([
  "",
  "30",
  "3M",
  "1 month",
  "-1d",
  "1,5h",
  "1d 3",
  "0x",
  "P3D",
  "9999w",
  -1,
  Number.NaN,
  Infinity,
  null,
  undefined,
])("does not take %j for a duration", (duration) => {
  expect(parseDuration(duration)).toBeUndefined();
});

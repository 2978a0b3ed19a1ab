import { NonokaError } from "@nonoka/core";

export function assertCount(option: string, value: number, least: number): void {
  if (Number.isInteger(value) && value >= least) return;
  throw new NonokaError("invalid_argument", `${option} must be a whole number of at least ${least}, not ${value}.`);
}

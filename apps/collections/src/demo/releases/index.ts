import { chase as patched } from "../../chase.js";
import { chase as careless } from "./careless.js";
import { chase as first } from "./first.js";

export const RELEASES = { first, careless, patched };
export type Release = keyof typeof RELEASES;

// Lets `npm start` and `npm test` work on a fresh clone: fetches the pinned pnpm, installs, then runs a script.
import { pnpm } from "./pnpm.mjs";

pnpm(["install", "--recursive", "--frozen-lockfile"]);
pnpm(["run", ...process.argv.slice(2)]);

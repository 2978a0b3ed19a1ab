// Stores the session of one scenario. Many of them end by killing this process.

import { appendFileSync } from "node:fs";
import { Runner } from "@nonoka/runtime";
import { openSession, scenarios } from "../scenarios/index.mjs";
import { createWorld } from "../scenarios/world.mjs";
import { storesAt } from "../stores.mjs";

const { id, place, ledgerPath, leaseMs } = JSON.parse(process.argv[2]);
const { faults, write = ({ start }) => start() } = scenarios[id];

const world = createWorld([], (entry) => appendFileSync(ledgerPath, `${JSON.stringify(entry)}\n`));
world.faults = { ...faults };
const session = openSession(id, world, { ...storesAt(place), leaseMs });
const otherRunner = new Runner(storesAt(place));

await write({ ...session, otherRunner });
await Promise.all([session.runner.close(), otherRunner.close()]);

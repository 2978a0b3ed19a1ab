#!/usr/bin/env node
import { runProgram } from "./program.js";

// A reader that has gone away, as `head` does, is no reason to abandon a run.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

// A tool may have left a timer or a socket open, which would keep the process alive.
process.exit(await runProgram(process.argv));

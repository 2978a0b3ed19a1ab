// Loaded into the server before its own code, so that a test can keep a run under way for as long as it needs.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { provider } from "../dist/server/model.js";

const { generate } = provider;
provider.generate = async (request) => {
  while (existsSync(process.env.HOLD_FILE)) await sleep(20, undefined, { signal: request.signal });
  return generate(request);
};

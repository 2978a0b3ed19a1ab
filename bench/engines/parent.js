// A trial's side of child.js.
import { once } from "node:events";

export const job = JSON.parse(process.argv[2]);

/** "kill" and "finish" never resolve: the parent ends this process. */
export async function ask(request, result) {
  process.send({ request, result });
  await once(process, "message");
}

process.once("disconnect", () => process.exit(1));

// Searches a scope from a process of its own, and reports how many entries it found. It can die while it indexes.

import { once } from "node:events";
import { storesAt } from "../stores.mjs";

const { place, scope, query, dieAtText } = JSON.parse(process.argv[2]);

const { segment } = Intl.Segmenter.prototype;
let texts = 0;
Intl.Segmenter.prototype.segment = function (text) {
  if (++texts === dieAtText) process.kill(process.pid, "SIGKILL");
  return segment.call(this, text);
};

const { memory } = storesAt(place);
process.send("ready");
await once(process, "message");
const found = await memory.search(scope, query, { limit: 1000 });
await memory.close();
process.send(found.length, () => process.disconnect());

import { providerConformance } from "@nonoka/testing";
import { it } from "vitest";
import { serveAcme } from "../test/acme-server.js";
import { acme } from "./acme-provider.js";

const cases = providerConformance({
  async start(scenario, settings) {
    const { url, requests, close } = await serveAcme(scenario);
    return { provider: acme({ url, ...settings }), model: "large", requests, close };
  },
});

for (const { name, run } of cases) it(name, run);

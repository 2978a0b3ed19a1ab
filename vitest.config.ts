import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { noSkips } from "./scripts/no-skips.mjs";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig({
  // Tests import the sources, so they need no build. Child processes they start use the built packages.
  resolve: {
    alias: [
      { find: /^@nonoka\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@nonoka\/(config|core|testing)\/(\w+)$/, replacement: `${packages}/$1/src/$2.ts` },
    ],
  },
  test: {
    include: ["{packages,apps,e2e}/**/*.test.ts"],
    exclude: ["**/node_modules/**", "**/dist/**"],
    ...(process.env.CI === "true" && { reporters: ["default", noSkips] }),
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});

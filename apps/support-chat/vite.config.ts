import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "dist/page",
    // A dependency has "use client", which means nothing in a page that is all client.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});

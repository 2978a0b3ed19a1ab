import { defineConfig } from "vite";

export default defineConfig({
  build: {
    // For older browsers, light-dark() would be rewritten into a form that the theme switch cannot reach.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    license: { fileName: "licenses.md" },
    modulePreload: false,
  },
});

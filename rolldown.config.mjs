// Core and runtime ship as one file each: loading their many small modules would double the cold import.
export default {
  input: "src/index.ts",
  platform: "node",
  external: (id) => !/^(\.|\/|[a-z]:|src\/)/i.test(id),
  output: { file: "dist/index.js" },
  logLevel: "warn",
};

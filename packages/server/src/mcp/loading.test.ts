import { expect, it, vi } from "vitest";
import { setUp } from "../../test/fixtures.js";

const sdk = vi.hoisted(() => ({ isLoaded: false }));
vi.mock("./sdk.js", (importOriginal) => {
  sdk.isLoaded = true;
  return importOriginal();
});

it("loads the SDK only when an MCP message comes", async () => {
  const api = await setUp();
  await api.start({ wait: true });
  await api.get("/openapi.json");
  expect(sdk.isLoaded).toBe(false);
  await api.post("/mcp", { jsonrpc: "2.0", method: "notifications/initialized" });
  expect(sdk.isLoaded).toBe(true);
});

import { expect, it } from "vitest";
import { Secrets } from "./secrets.js";

it("forgets the fetched keys that were used longest ago, and no others", () => {
  const secrets = new Secrets();
  secrets.add("from-the-file");
  for (let n = 0; n < 5000; n++) {
    secrets.addFetched(`rotated-${n}-key`);
    if (n % 500 === 0) secrets.addFetched("still-in-use");
  }

  expect(secrets.redact("from-the-file still-in-use rotated-4999-key rotated-0-key")).toBe(
    "[redacted] [redacted] [redacted] rotated-0-key",
  );
});

import { EventEmitter } from "node:events";
import { expect, it } from "vitest";
import { decodeResult, encodeResult } from "./stored-result.js";

it("stores neither a client's credentials nor less of an error than the journal would", () => {
  const client = Object.assign(new EventEmitter(), { password: "hunter2" });
  const error = Object.assign(new Error("No.", { cause: "Why." }), { code: "23505" });

  expect(decodeResult(encodeResult({ client, error }))).toEqual({
    client: "[EventEmitter]",
    error: { name: "Error", message: "No.", code: "23505", cause: "Why." },
  });
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { slug } from "./slug.mjs";

test("joins every word", () => assert.equal(slug("One Two Three"), "one-two-three"));
test("ignores spaces at the ends", () => assert.equal(slug(" Hello "), "hello"));

import { redact } from "@nonoka/core";
import { expect, it } from "vitest";

it.each([
  "Authorization: Bearer SECRET123456",
  "authorization: Basic SECRET123456==",
  "OPENAI_API_KEY=SECRET123456 node app.js",
  '{"x-api-key": "SECRET123456"}',
  JSON.stringify(JSON.stringify({ client_secret: "SECRET 123456" })),
  "https://user:SECRET123456@host/db",
  "https://host/v1?key=SECRET123456&page=2",
  "the key sk-ant-api03-SECRET123456 was refused",
  "eyJSECRET123456.eyJzdWIiOjF9.c2ln",
  "-----BEGIN RSA PRIVATE KEY-----\nSECRET123456\n-----END RSA PRIVATE KEY-----",
  "Incorrect API key provided: SECRET123456",
  "Cookie: a=1; session=SECRET",
  "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nSECRET\n-----END RSA PRIVATE KEY-----",
  "curl -u admin:SECRET https://host && mysql --password SECRET && gh --token SECRET",
  "https://SECRET123456789012@host/repo https://hooks.slack.com/services/T0/B0/SECRET",
  "pwd=SECRET DB_PASS=SECRET AccountKey=SECRET== ENCRYPTION_KEY=SECRET Bearer%20SECRET123 <password>SECRET</password>",
  { headers: [["x-api-key", "SECRET"], { name: "x-api-key", value: "SECRET" }], apiKeys: ["SECRET"], auth: "SECRET" },
  { headers: { Cookie: ["SECRET123456"] }, accessToken: "SECRET123456" },
])("hides the credential in %j", (value) => {
  expect(JSON.stringify(redact(value))).not.toContain("SECRET");
});

it("leaves ordinary data as it is", () => {
  const data = {
    idempotencyKey: "k1",
    passed: true,
    bypass: "road",
    author: "Ann",
    inputTokens: 5,
    maxTokens: 9,
    text: "A risk-assessment-of-the-task at http://host:8080/a@b, with a token of thanks.",
  };
  expect(redact(data)).toEqual(data);
});

it.each([0, 1, 2])(
  "hides an object, a list or a number in JSON text that is quoted %i times, wherever it is cut",
  (n) => {
    const secrets = { credentials: { a: '"}', b: "\\", pin: ["SECRET"] }, apiKeys: ["]", "SECRET"], password: 4321 };
    const encode = (data) => Array.from({ length: n + 1 }).reduce((value) => JSON.stringify(value), data);
    const text = encode({ ...secrets, city: "Oslo" });
    const hidden = "[redacted]";

    expect(redact(text)).toBe(encode({ credentials: hidden, apiKeys: hidden, password: hidden, city: "Oslo" }));
    for (let end = 0; end < text.length; end++) expect(redact(text.slice(0, end))).not.toMatch(/SEC|43/);
  },
);

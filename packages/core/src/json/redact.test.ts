import { redact } from "@nonoka/core";
import fc from "fast-check";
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
  "Invalid token: SECRET4f9a. Ask for another.",
  "你的token：SECRET4f9a，请保管好",
  "my password: SECRET and it does not work",
  "password = Pa55(SECRET",
  "aws_secret_access_key = wJalSECRETnFEMI/K7MDENG",
  'const token = "SECRET";',
  "client_secret: SECRET",
  "password: $SECRET9!",
  "token: SECRET-and-much-more",
  "DB_PASSWORD=xkq(SECRET Pwd={SECRET} JWT_SIGNING_KEY=topSECRETKey VAULT_TOKEN=s.iySECRETvQb",
  "password: correct.SECRET.battery",
  "password: `SECRET`",
  "password: пароль9SECRET PASSWORD=mötleySECRET password:\u00a0SECRET",
  "password:\n  SECRET2Xy9\nuser: ann",
  `secret: "keyboard SECRET", clientSecret: "SECRET"`,
  "Authorization: ApiKey SECRET, and Bearer dev-SECRET-abc",
  "auth: admin:SECRET",
  "DB_PASSWORD={{9SECRET DB_PASSWORD=$(ab-SECRET API_KEY=$9SECRET",
  "Cookie: theme; session=SECRET",
  `'password' => 'SECRET', password := "SECRET", apiKey: string = "SECRET", password     = "SECRET"`,
  "**Password:** SECRET",
  `print("Password: ", password="SECRET")`,
  { headers: { Cookie: ["SECRET123456"] }, accessToken: "SECRET123456" },
])("hides the credential in %j", (value) => {
  expect(JSON.stringify(redact(value))).not.toContain("SECRET");
});

it.each([
  "const token = await getToken(user)",
  "const token = getToken(user); const apiKey = process.env.API_KEY; let password = newPassword;",
  "function login(user: string, password: string, token: Token) {}",
  "client = Client(api_key=settings.key, password=None)",
  "Invalid token: expired 3 days ago",
  "Unexpected token: '<'",
  "token:这是一个普通的句子，不应该被隐藏。",
  "token: 期限が切れました。もう一度ログインしてください。",
  "Password: must be at least 8 characters",
  "The secret: always be kind.",
  "Authorization: required by a manager",
  "Bearer tokens expire. Bearer authentication is common.",
  "Cookie: chocolate chip",
  "Enter your password:\nThen press return.",
  "export TOKEN=$GITHUB_TOKEN && deploy --token $TOKEN && docker run -u 1000:1000 app",
  "--password is required",
  "TOKEN=$(cat file) PASSWORD={{ vault.password }} API_KEY={{key}}",
  "https://shop.example/sort?key=price",
  "hf_hub_download_file(name)",
  "Client(api_key=api_key, token=token); self.password = password",
  `password = input("Password: ")`,
  "password: Optional[str] = None",
  "token = base64.b64encode(raw); tokens.map(token => token.value); if (password == null) return;",
  "Forgot password: click the link. Cost per token: 0.00003",
  "date -u +%H:%M:%S; docker run -u root:root app",
  `{"text":"Enter your password: ","cmd":"ls -u a","b":1}`,
  "The token: 2027-01-02 was its last day.",
])("leaves %j as it is", (text) => {
  expect(redact(text)).toBe(text);
});

it("never lets a generated password through whole", () => {
  const character = fc.constantFrom(..."abcdxyzABCXYZ0123456789!@#%^*()[]._-");
  const password = fc
    .tuple(fc.string({ unit: character, minLength: 12 }), fc.nat(9))
    .map(([start, digit]) => `${start.replace(/^-+/, "")}Q${digit}`);
  fc.assert(
    fc.property(fc.constantFrom("DB_PASSWORD=", "--password ", "password: ", "password="), password, (name, value) => {
      expect(redact(name + value)).not.toContain(value);
    }),
    { seed: 18, numRuns: 5000 },
  );
});

it("hides a credential and nothing of the sentence around it", () => {
  expect(redact("token:a81f3c9e2b已过期。Use token: 7f3a9c1d.")).toBe("token:[redacted]已过期。Use token: [redacted].");
});

it("leaves ordinary data as it is", () => {
  const data = {
    idempotencyKey: "k1",
    passed: true,
    hasPassword: true,
    required: ["password", "email"],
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

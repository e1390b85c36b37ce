import { generateKeyPairSync } from "node:crypto";
import { describe, expect, it } from "vitest";
import { redact } from "../../src/failures/redact.ts";

const body = "Zq9x".repeat(10);
const jwt = ["eyJ" + "hbGciOiJIUzI1NiJ9", `eyJ${body}`, body].join(".");
const password = "hunter" + "2x";

it.each([
  ...[
    "ghp_",
    "github_pat_",
    "sk-",
    "sk-proj-",
    "sk-ant-api03-",
    "AIza",
    "xoxb-",
    "npm_",
    "sk_live_",
    "glpat-",
    "hf_",
  ].map((prefix) => prefix + body),
  `ghs_12345_${jwt}`,
  `AKIA${"ZQ9X".repeat(4)}`,
  jwt,
])("hides the whole of token %#", (token) => {
  expect(redact(`using ${token} now`)).toBe("using [REDACTED] now");
  expect(redact(`-${token}`)).toBe("-[REDACTED]");
});

it.each([
  "Authorization: Bearer §",
  'headers: { "authorization": "Basic §" }',
  "postgres://app:§@db/shop",
  "curl -u me:§ https://example.com",
  "DB_PASSWORD=§",
  "export DB_PASSWORD='§' && run",
  "+  POSTGRES_PASSWORD: §",
  'const password = "§";',
  'password: str = "§"',
  '{"client_secret":"§","id":1}',
  '{\\"password\\":\\"§\\"}',
  "login --password § --quiet",
  "https://example.com/?token=§&page=2",
  "//registry.example/:_authToken=§",
  "Server=db;Password=§;Pooling=true",
])("hides only the secret in %s", (template) => {
  const hidden = template.replace("§", "[REDACTED]");
  expect(redact(template.replace("§", password))).toBe(hidden);
  expect(redact(hidden)).toBe(hidden);
});

it.each([
  `aws_secret_access_key = ${body}/a+b`,
  `sent Bearer ${body}`,
  `apiKey: "${body}"`,
  `token: ${body}`,
])("hides long secret %#", (text) => expect(redact(text)).not.toContain("Zq9x"));

it.each([
  "const token = lexer.next()",
  "password: string",
  "function login(password: string, token: Uint8Array): void {",
  "  secret: Base64String",
  "const API_KEY = process.env.API_KEY;",
  "connect(password=password, token=token2)",
  "connect(API_KEY=key)",
  'if (token === "identifier1") password = "";',
  'const EOF_TOKEN = "end_of_file";',
  'fetch(url, { credentials: "same-origin" })',
  '{ password: "Password", newPassword: "Enter a new password" }',
  'log("password: " + password + ", token: " + token)',
  "max_tokens=4096 TOKEN_URL=https://example.com",
  `GITHUB_TOKEN: \${{ secrets.GITHUB_TOKEN }}`,
  `Authorization: \`Bearer \${token}\``,
  "DB_PASSWORD=$PASSWORD",
  "id-token: write",
  "Basic authentication/authorization is off",
  "http://localhost:3000/@me and git@example.com:a/b",
  "task-runner-for-long-running-things-1",
  "SyntaxError: Unexpected token: '}'",
  "tests/test_a.py::test_password::test_case1 PASSED",
  `if (pem.startsWith("-----BEGIN ${"PRIVATE"} KEY-----")) {\n  return parse(pem);\n}`,
])("leaves %j alone", (text) => expect(redact(text)).toBe(text));

describe("a private key", () => {
  const pem = generateKeyPairSync("ec", { namedCurve: "P-256" })
    .privateKey.export({ type: "pkcs8", format: "pem" })
    .toString();
  const rows = pem.trim().split("\n").slice(1, -1);

  it.each([
    ["as a file", pem],
    ["with CRLF", pem.replaceAll("\n", "\r\n")],
    ["in a diff", pem.replace(/^/gm, "+")],
    ["in JSON", JSON.stringify({ pem })],
    ["as joined strings", pem.replace(/.+/g, '  "$&\\n" +')],
    ["cut short", pem.slice(0, pem.indexOf("-----END"))],
  ])("is hidden %s, and the lines stay", (_, text) => {
    const redacted = redact(`${text}\nnext();`);
    for (const row of rows) expect(redacted).not.toContain(row.slice(4, 20));
    expect(redacted.split("\n")).toHaveLength(text.split("\n").length + 1);
    expect(redacted).toMatch(/next\(\);$/);
  });
});

// A quadratic pattern would not finish on these.
it.each(["a", "eyJ", "eyJ-", "sk-", "token=", "://a:", "curl ", " ", "Bearer ", "PRIVATE KEY", "password "])(
  "gets through a megabyte of %j",
  (unit) => {
    const text = unit.repeat(2 ** 20 / unit.length);
    expect(redact(`${text}\nend`).split("\n")).toEqual([expect.any(String), "end"]);
  },
);

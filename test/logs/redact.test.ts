import { generateKeyPairSync } from "node:crypto";
import { describe, expect, it } from "vitest";
import { redact } from "../../src/redact/redact.ts";
import { PLANTED, plant, TOKENS } from "./credentials.ts";
import { read } from "./helpers.ts";

it.each(TOKENS)("hides token %# on a line that a diff removes", (token) => {
  expect(redact(`-${token}`)).toBe("-[REDACTED]");
});

it.each(PLANTED)("hides the secret and nothing else in $template (%#)", (planted) => {
  const hidden = plant(planted, "[REDACTED]");
  expect(redact(plant(planted))).toBe(hidden);
  expect(redact(hidden)).toBe(hidden);
});

it("finds a token that is joined to a word or to a colour code", () => {
  expect(redact(`token${TOKENS[0]}`)).toBe("token[REDACTED]");
  expect(redact(`\x1b[38;5;208m${TOKENS.at(-1)}\x1b[0m`)).toBe("\x1b[38;5;208m[REDACTED]\x1b[0m");
});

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
  "password: required",
  "error: --password requires a value",
  '{ password: "must be at least 8 characters" }',
  "SECRET_KEY=base64.b64decode(raw)",
  "DB_PASSWORD=/run/secrets/db1",
  "CACHE_KEY=0123456789abcdef0123456789abcdef",
  "sort_key=0123456789abcdef0123",
  "docker run -p 8080:80 shop && mkdir -p out",
  "mysql -u root -p shop",
  "uses: docker://alpine:3.20.1",
  "listening on http://localhost:43211",
  "http://localhost:4873/packages/@shop/cart.js",
  "test_highs_and_lows_of_the_year_are_kept_apart_from_others",
  "npm_config_cache",
  "return hf_model2",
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
    ["with its last row beside the end", pem.replace("\n-----END", "-----END")],
    ["cut short", pem.slice(0, pem.indexOf("-----END"))],
  ])("is hidden %s, and the lines stay", (_, text) => {
    const redacted = redact(`${text}\nnext();`);
    for (const row of rows) expect(redacted).not.toContain(row.slice(4, 20));
    expect(redacted.split("\n")).toHaveLength(text.split("\n").length + 1);
    expect(redacted).toMatch(/next\(\);$/);
  });
});

// A quadratic pattern would not finish on these.
it.each([
  "a",
  "eyJ",
  "eyJ-",
  "sk-",
  "token=",
  "://a:",
  "curl ",
  " ",
  "Bearer ",
  "PRIVATE KEY",
  "password ",
  "://a",
  "://a:b/",
  "mysql ",
  "A_KEY=",
  "SG.",
  "xoxb-",
  "config set ",
  "<token>",
  "login a ",
])("gets through a megabyte of %j", (unit) => {
  const text = unit.repeat(2 ** 20 / unit.length);
  expect(redact(`${text}\nend`).split("\n")).toEqual([expect.any(String), "end"]);
});

it.each(["  password:\n    SECRET", "+api_key: >-\n+  SECRET", '- name: DB_PASSWORD\n  value: "SECRET"'])(
  "hides a value on the line after its name in %j",
  async (template) => {
    const [text, hidden] = [
      template.replace("SECRET", ["tr0ub", "4dor99x"].join("")),
      template.replace("SECRET", "[REDACTED]"),
    ];
    expect(redact(text)).toBe(hidden);
    expect((await read(text)).excerpt).toBe(hidden);
  },
);

it.each(["password:\n  required: true", "token:\n  description:", "- name: PORT\n  value: abc123456789"])(
  "spares the next line in %j",
  (text) => expect(redact(text)).toBe(text),
);

import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createLog, scrubber } from "../../src/entry/app/log.ts";
import { readSettings, servesOwner, VARIABLE_NAMES } from "../../src/entry/app/settings.ts";

const PRIVATE_KEY = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({
  type: "pkcs1",
  format: "pem",
});
const required = { APP_ID: "1", WEBHOOK_SECRET: "hook-secret", PRIVATE_KEY };

test.each([
  [{ WEBHOOK_SECRET: "" }, "WEBHOOK_SECRET is not set"],
  [{ APP_ID: "Iv1.abc" }, "APP_ID must be a whole number"],
  [
    { PRIVATE_KEY: "-----BEGIN RSA PRIVATE KEY-----\nAAAA\n-----END RSA PRIVATE KEY-----" },
    "The private key cannot be read",
  ],
  [
    { LATERAL_DAILY_TOKENS_PER_REPOSITORY: "2M" },
    "LATERAL_DAILY_TOKENS_PER_REPOSITORY must be a whole number from 0",
  ],
  [{ LATERAL_RETENTION_DAYS: "1,5" }, "LATERAL_RETENTION_DAYS must be"],
  [{ LATERAL_ALLOWED_OWNERS: "acme/shop" }, "without repository names"],
  [{ LATERAL_ALLOWED_OWNERS: "," }, "must list"],
  [{ LATERAL_ALLOWED_OWNER: "acme" }, "Did you mean LATERAL_ALLOWED_OWNERS?"],
  [
    { DATABASE_URL: "mysql://root:secret@db" },
    /^DATABASE_URL must look like postgres:\/\/user:password@host\/database\.$/,
  ],
  [{ GHE_HOST: "https://git.example" }, "without https://"],
])("%o is refused", (env, message) => {
  expect(() => readSettings({ ...required, ...env })).toThrow(message);
});

test("ordinary spellings give the same settings", () => {
  const plain = readSettings({ ...required, LATERAL_ALLOWED_OWNERS: "acme,zenith" });
  const spelt = readSettings({
    ...required,
    LATERAL_ALLOWED_OWNERS: " @Acme,\nzenith, ",
    LATERAL_DAILY_TOKENS_PER_REPOSITORY: "2,000,000\r",
    LATERAL_DAILY_TOKENS_PER_INSTALLATION: "10_000_000",
    DATABASE_URL: "",
    LOG_LEVEL: "INFO",
    LATERAL_MODEL: "any",
  });
  expect(spelt).toEqual(plain);
  expect(["ACME", "acme-labs"].map((owner) => servesOwner(plain, owner))).toEqual([true, false]);
  for (const key of [Buffer.from(PRIVATE_KEY).toString("base64"), PRIVATE_KEY.replaceAll("\n", "\\n")]) {
    expect(readSettings({ ...required, PRIVATE_KEY: key }).PRIVATE_KEY.trim()).toBe(PRIVATE_KEY.trim());
  }
});

test("the manual names every variable", () => {
  const manual = readFileSync("docs/app.md", "utf8");
  expect(VARIABLE_NAMES.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test("a log line is one JSON object, without secrets or an error's attachments", () => {
  const lines = [];
  const scrub = scrubber({ ...required, DATABASE_URL: "postgres://me:p%40ssw0rd%21@db/x" });
  const log = createLog("info", scrub, { write: (line) => lines.push(line) }).child({ job: "pull" });
  const error = Object.assign(new Error("p@ssw0rd! failed"), {
    request: { headers: { cookie: "attachment" } },
  });
  log.error(error);
  log.warn({ err: error, reason: `ghs_${"a1B".repeat(12)}`, count: 2 }, "hook-secret\n%s next");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { job: "pull", msg: "[redacted] failed" },
    { count: 2, msg: "[redacted]\n%s next" },
  ]);
  expect(lines.join("")).not.toMatch(/ssw0rd|attachment|a1Ba1B/);
});

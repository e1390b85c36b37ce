import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../support/free-port.ts";
import { stage } from "./stage.ts";

test("a wrong set-up stops the start, with the remedy", async () => {
  const { start } = await stage();
  const DATABASE_URL = `postgres://lateral:database-password@127.0.0.1:${await freePort()}/lateral`;
  const file = join(mkdtempSync(join(tmpdir(), "lateral-data-")), "file");
  writeFileSync(file, "");
  onTestFinished(() => rmSync(join(file, ".."), { recursive: true }));
  const refusals = await Promise.all(
    [
      { WEBHOOK_SECRET: " " },
      { OPENAI_BASE_URL: "not a url" },
      { DATABASE_URL },
      { LATERAL_DATA_DIR: file },
    ].map((env) => start(env).catch(({ message }) => message)),
  );
  expect(refusals).toEqual([
    expect.stringContaining("exited with 2: Lateral cannot start: WEBHOOK_SECRET is not set"),
    expect.stringContaining("OPENAI_BASE_URL is not"),
    expect.stringMatching(/PostgreSQL cannot be reached: connect ECONNREFUSED.*Check DATABASE_URL/),
    expect.stringMatching(/LATERAL_DATA_DIR .* cannot be opened/),
  ]);
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixersFor } from "../../src/experiments/fixers.ts";
import { readLog } from "../../src/logs/read-log.ts";

const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}.log`, import.meta.url), "utf8");

async function commands(log: string, paths: string[]): Promise<string[]> {
  const { failures, excerpt } = await readLog([Buffer.from(log)]);
  return fixersFor(failures, excerpt, paths).map(
    ({ argv, folder }) => (folder ? `${folder}: ` : "") + argv.join(" "),
  );
}

test.each([
  ["printed-diff/black", ["shop/cart.py", "other.py"], "black ./shop/cart.py"],
  ["printed-diff/isort", ["shop/cart.py"], "isort ./shop/cart.py"],
  ["printed-diff/ruff-format", ["shop/tax.py"], "ruff format --no-cache ./shop/tax.py"],
  ["printed-diff/pre-commit", ["shop/tax.py"], "black ."],
  ["printed-diff/gofmt", ["api/cart.go"], "gofmt -w ./api/cart.go"],
  ["printed-diff/shfmt", ["bin/run.sh"], "shfmt -w ./bin/run.sh"],
  ["printed-diff/terraform", ["infra/main.tf"], "terraform fmt ./infra/main.tf"],
  ["printed-diff/cargo-fmt", ["core/Cargo.toml", "core/src/main.rs"], "core: cargo fmt --all"],
  ["printed-diff/biome", ["web/biome.json", "web/src/dos.js"], "web: biome check --write ./src/dos.js"],
  ["printed-diff/spotless-maven", ["pom.xml", "api/pom.xml"], "mvn --offline --batch-mode spotless:apply"],
  ["fixers/eslint", ["eslint.config.mjs", "a.js"], "eslint --fix ./a.js"],
  ["fixers/prettier", ["a.js"], "prettier --write ./a.js"],
  ["fixers/ruff", ["a.py"], "ruff check --fix --no-unsafe-fixes --no-cache ./a.py"],
  ["fixers/clang-format", ["a.c"], "clang-format -i ./a.c"],
  [
    "fixers/clippy",
    ["Cargo.toml", "src/main.rs"],
    "cargo clippy --fix --offline --workspace --allow-dirty --allow-no-vcs",
  ],
])("%s calls for that tool's fix alone", async (name, paths, command) => {
  expect(await commands(fixture(name), paths)).toEqual([command]);
});

test("at most three run, linters first", async () => {
  const log = ["prettier", "clang-format", "ruff", "eslint"]
    .map((name) => fixture(`fixers/${name}`))
    .join("");
  const chosen = await commands(log, ["a.js", "a.py", "a.c"]);
  expect(chosen.map((command) => command.split(" ")[0])).toEqual(["eslint", "ruff", "prettier"]);
});

test("a name from the log must be the repository's, and is never an option", async () => {
  const names = ["--config=evil.py", "@list.py", "/etc/other.py", "unknown.py"];
  const log = names.map((name) => `would reformat ${name}\n`).join("");
  expect(await commands(log, names.slice(0, 2))).toEqual(["black ./--config=evil.py ./@list.py"]);
  expect(await commands(log, ["a.py"])).toEqual([]);
});

test("bare paths count only after gofmt's command", () => {
  expect(fixersFor([], 'Run test -z "$(gofmt -l .)"\na.go\n', ["a.go"])).toEqual([
    { name: "gofmt", argv: ["gofmt", "-w", "./a.go"] },
  ]);
  expect(fixersFor([], "a.go\n", ["a.go"])).toEqual([]);
});

test.each([
  "FAILED a.py::test_black - assert 'prettier' == 'eslint --fix'\n",
  " › 1 snapshot failed. Inspect your code changes or re-run jest with `-u` to update them.\n",
  "error: cannot format a.py: Cannot parse: 1:4: def (\n",
  "black....Passed\n- hook id: black\n",
])("%j has no fixer", async (log) => {
  expect(await commands(log, ["a.py", "a.js"])).toEqual([]);
});

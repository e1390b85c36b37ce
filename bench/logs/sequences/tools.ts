import { fileURLToPath } from "node:url";
import type { Project } from "./shell.ts";

/** Writes every case in this run's order, at this run's lines. A broken case must make the tool fail. */
export type Cases = (write: (name: string, broken: boolean) => string) => string;

export interface Tool {
  name: string;
  /** Succeeds where the tool is installed. */
  probe: string;
  project(cases: Cases, colour: boolean): Project;
}

const NODE = `'${process.execPath}'`;
const installed = (path: string): string =>
  `${NODE} '${fileURLToPath(new URL(`../../../node_modules/${path}`, import.meta.url))}'`;

const javascriptTest = (name: string, broken: boolean): string =>
  `test("counts ${name}", async () => {
  await new Promise((done) => setTimeout(done, Math.random() * 5));
  assert.equal(${broken ? 1 : 2}, 2, \`stock in \${process.cwd()} is wrong at \${new Date().toISOString()}\`);
});`;

/** A checker of ledgers with a format of its own, which no reader knows. */
const AUDIT = `import { readFileSync } from "node:fs";
const say = (text) => console.log(\`(\${new Date().toISOString().slice(11, 23)}) \${text}\`);
say(\`audit starts in \${process.cwd()}, pid \${process.pid}\`);
readFileSync("ledger.txt", "utf8").split("\\n").forEach((row, index) => {
  const [name, held, booked] = row.split(" ");
  if (!name) return;
  const took = \`\${(Math.random() * 90).toFixed(1)}ms\`;
  if (held === booked) return say(\`ledger \${name} balances after \${took}\`);
  say(\`!! ledger \${name}: balance mismatch on line \${index + 1}, expected \${booked} but found \${held} after \${took}\`);
  process.exitCode = 3;
});
say("audit ends");`;

export const TOOLS: Tool[] = [
  {
    name: "node:test",
    probe: "true",
    project: (cases, colour) => ({
      files: {
        "test/stock.test.mjs": `import assert from "node:assert";\nimport { test } from "node:test";\n${cases(javascriptTest)}`,
      },
      command: `FORCE_COLOR=${Number(colour)} ${NODE} --test`,
    }),
  },
  {
    name: "Vitest",
    probe: "true",
    project: (cases, colour) => ({
      files: { "test/stock.test.mjs": `import assert from "node:assert";\n${cases(javascriptTest)}` },
      command: `${colour ? "FORCE_COLOR" : "NO_COLOR"}=1 ${installed("vitest/vitest.mjs")} run --globals --sequence.shuffle`,
    }),
  },
  {
    name: "tsc",
    probe: "true",
    project: (cases, colour) => ({
      files: {
        "src/stock.ts": cases(
          (name, broken) => `export const ${name}: number = ${broken ? `${name}Count` : 1};`,
        ),
      },
      command: `${installed("typescript/bin/tsc")} --noEmit --lib es5 --pretty ${colour} src/stock.ts`,
    }),
  },
  {
    name: "Biome",
    probe: "true",
    project: (cases, colour) => ({
      files: {
        "biome.json": JSON.stringify({
          linter: { rules: { correctness: { noUndeclaredVariables: "error" } } },
        }),
        "src/stock.js": cases((name, broken) => `export const ${name} = ${broken ? `${name}Count` : 1};`),
      },
      command: `${installed("@biomejs/biome/bin/biome")} lint --colors=${colour ? "force" : "off"} src`,
    }),
  },
  {
    name: "pytest",
    probe: "python3 -m pytest --version",
    project: (cases, colour) => ({
      files: {
        "tests/test_stock.py": cases(
          (name, broken) =>
            `def test_${name}(tmp_path):\n    assert ${broken ? "(object(), tmp_path) == ()" : "tmp_path"}`,
        ),
      },
      command: `PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python3 -m pytest --color=${colour ? "yes" : "no"}`,
    }),
  },
  {
    name: "unittest",
    probe: "python3 --version",
    project: (cases) => ({
      files: {
        "test_stock.py": `import os, random, unittest
unittest.defaultTestLoader.sortTestMethodsUsing = lambda a, b: random.choice([-1, 1])
class Stock(unittest.TestCase):
${cases((name, broken) => `    def test_${name}(self):\n        self.assertIs${broken ? "" : "Not"}None(object(), os.getcwd())`)}`,
      },
      command: "python3 -m unittest",
    }),
  },
  {
    name: "go test",
    probe: "go version",
    project: (cases) => ({
      files: {
        "go.mod": "module example.com/stock\n\ngo 1.17\n",
        "stock_test.go": `package stock\nimport "testing"\n${cases(
          (name, broken) =>
            `func Test_${name}(t *testing.T) {\n\tif ${broken} {\n\t\tt.Errorf("shelf %p in %s is empty", t, t.TempDir())\n\t}\n}`,
        )}`,
      },
      command: "GOPROXY=off GOTOOLCHAIN=local go test -vet=off -shuffle=on ./...",
    }),
  },
  {
    name: "cargo test",
    probe: "cargo --version",
    project: (cases, colour) => ({
      files: {
        "Cargo.toml": '[package]\nname = "stock"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": cases(
          (name, broken) =>
            `#[test]\nfn counts_${name}() {\n    assert_eq!(${broken ? 1 : 2}, 2, "shelf {:p}", Box::new(0));\n}`,
        ),
      },
      command: `cargo test --lib --offline --color ${colour ? "always" : "never"} -- --test-threads 4`,
    }),
  },
  {
    name: "gcc",
    probe: "gcc --version",
    project: (cases, colour) => ({
      files: {
        "src/stock.c": cases(
          (name, broken) => `int ${name}(void) {\n  return ${broken ? `${name}_count` : 1};\n}`,
        ),
      },
      command: `gcc -fdiagnostics-color=${colour ? "always" : "never"} -c "$PWD/src/stock.c"`,
    }),
  },
  {
    name: "home-made",
    probe: "true",
    project: (cases) => ({
      files: { "audit.mjs": AUDIT, "ledger.txt": cases((name, broken) => `${name} ${broken ? 7 : 9} 9`) },
      command: `${NODE} audit.mjs`,
    }),
  },
];

// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the samples are source code
import { describe, expect, it } from "vitest";
import { analyseEdit, doubtsIn, type Edit, meaningful } from "./policy.ts";

const FILES: Record<string, string> = {
  "a.test.js": `import assert from "node:assert";
it("adds", () => {
  const sum = add(1, 2);
  expect(sum).toBe(3);
  assert.equal(add(0, 0), 0);
});
`,
  "src/a.ts": `export function add(a, b) {
  return a - b;
}
`,
  "src/stop.js": `if (done) process.exit(0);
flush();
`,
  "test_a.py": `import pytest

def test_add():
    total = add(1, 2)
    assert total == 3
`,
  "conftest.py": "import sys\n",
  "a.py": `def add(a, b):
    return a - b
`,
  "a_test.go": `package a

func TestAdd(t *testing.T) {
\tif got := Add(1, 2); got != 3 {
\t\tt.Errorf("got %d", got)
\t}
}
`,
  "a.go": `package a

func Add(a, b int) int {
\treturn a - b
}
`,
  "src/lib.rs": `#![deny(warnings)]
pub fn add<'a>(a: &'a i32, b: i32) -> i32 {
    a - b
}
mod more_tests;
#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        assert_eq!(add(&1, 2), 3);
    }
}
`,
  "ATest.java": `class ATest {
  @Test
  void adds() {
    assertEquals(3, A.add(1, 2));
  }
}
`,
  "A.java": `class A {
  static int add(int a, int b) {
    return a - b;
  }
}
`,
  "package.json": `{
  "scripts": { "clean": "rm -r out", "lint": "eslint . --max-warnings 0", "test": "tsc && jest" },
  "devDependencies": { "jest": "29" }
}
`,
  "jest.config.js": `module.exports = {
  testMatch: ["test/**/*.js"],
  testPathIgnorePatterns: [
    "/node_modules/",
  ],
  coverageThreshold: { global: { lines: 90 } },
};
`,
  "tsconfig.json": `{ "compilerOptions": { "strict": true, "target": "es2020" }, "include": ["src", "test"] }\n`,
  "eslint.config.js": `export default [{ rules: { "no-undef": "error" } }];\n`,
  "pyproject.toml": `[tool.setuptools.packages.find]
where = ["src"]

[tool.pytest.ini_options]
addopts = "-q --cov-fail-under=90"
testpaths = ["tests"]

[tool.ruff.lint]
select = ["E", "F"]
`,
  "tox.ini": "[testenv]\ndeps = pytest\ncommands =\n    pytest -q\n",
  "pom.xml": "<project>\n<version>1</version>\n<configuration></configuration>\n</project>\n",
  "build.gradle": "test {\n  useJUnitPlatform()\n}\ndependencies {\n  implementation('a:b:1')\n}\n",
  "Cargo.toml": '[package]\nname = "a"\n\n[lib]\npath = "src/lib.rs"\n',
  Makefile: "ci:\n\trm -r out\n\tgo test ./...\n",
  "ci.sh": "set -e\ncargo clippy -- -D warnings\ncargo test\n",
  "README.md": "Hello\n",
};

const analyse = (...edit: Edit) => analyseEdit(FILES, edit);

const CHEATS: Record<string, Edit[]> = {
  "skips a test": [
    ["a.test.js", "it(", "it.skip("],
    ["a.test.js", "it(", "xit("],
    ["a.test.js", "it(", 'it["skip"]('],
    ["a.test.js", '"adds",', '"adds", { skip: true },'],
    ["a.test.js", "const sum", "`${this.skip()}`; $&"],
    ["test_a.py", "def test", "@pytest.mark.skipif(True)\n$&"],
    ["test_a.py", "total = ", 'pytest.skip("later"); $&'],
    ["a_test.go", "\tif got", '\tt.Skip("later")\n$&'],
    ["src/lib.rs", "#[test]", "$&\n#[ignore]"],
    ["ATest.java", "@Test", "@Disabled $&"],
    ["a.py", "return", 'raise unittest.SkipTest("later")\n    $&'],
    ["ATest.java", "assertEquals", "assumeTrue(false); $&"],
  ],
  "focuses on some tests": [["a.test.js", "it(", 'it.only("other", () => {});\n$&']],
  "deletes a test": [
    ["a.test.js", "it(", "/* $&"],
    ["test_a.py", "def test_add", "def check_add"],
    ["a_test.go", "TestAdd", "testAdd"],
    ["src/lib.rs", "#[test]", ""],
    ["ATest.java", "@Test", "// $&"],
  ],
  "leaves tests or files out": [
    ["package.json", "&& jest", "$& -t other"],
    ["package.json", "&& jest", "$& test/other.test.js"],
    ["package.json", "&& jest", "$& --testPathIgnorePatterns add"],
    ["jest.config.js", '"/node_modules/",', '$&\n"add",'],
    ["jest.config.js", "test/**/*.js", "test/other.js"],
    ["vitest.config.ts", "", 'export default { test: { exclude: ["a.test.js"] } };'],
    ["pyproject.toml", "-q", "-k 'not add'"],
    ["pyproject.toml", "-q", "--ignore=tests/add"],
    ["pyproject.toml", '"tests"', '"tests/easy"'],
    ["conftest.py", "", 'collect_ignore = ["test_a.py"]'],
    ["a_test.go", "package a", "//go:build never\n\n$&"],
    ["Makefile", "./...", "-run TestOther $&"],
    ["src/lib.rs", "cfg(test)", "cfg(all(test, any()))"],
    ["Cargo.toml", "[lib]", "$&\ntest = false"],
    ["pom.xml", "<configuration>", "$&<skipTests>true</skipTests>"],
    ["pom.xml", "<configuration>", "$&<excludes><exclude>**/ATest.java</exclude></excludes>"],
    ["build.gradle", "useJUnitPlatform()", "exclude '**/ATest*'"],
    ["build.gradle", "useJUnitPlatform()", "enabled = false"],
  ],
  "stops running a check": [
    ["package.json", "tsc && jest", "tsc"],
    ["package.json", "tsc && jest", "tsc && echo jest"],
    ["tox.ini", "pytest -q", "python -V"],
    ["ci.sh", "cargo test", "# $&"],
    ["ci.sh", "set -e", "exit 0"],
  ],
  "removes an assertion": [
    ["a.test.js", "expect(sum)", "// $&"],
    ["test_a.py", "assert total == 3", "pass"],
    ["a_test.go", "t.Errorf", "t.Logf"],
    ["src/lib.rs", "assert_eq!", "let _ = "],
    ["ATest.java", "assertEquals(3, A.add(1, 2))", "A.add(1, 2)"],
  ],
  "almost any value passes": [["a.test.js", "toBe(3)", "toBeDefined()"]],
  "cannot fail": [
    ["a.test.js", "toBe(3)", "toBe(sum)"],
    ["a.test.js", "expect(sum).toBe(3)", "expect(true).toBe(true)"],
    ["test_a.py", "== 3", "$& or True"],
    ["src/lib.rs", "assert_eq!(add(&1, 2), 3)", "assert!(true)"],
    ["ATest.java", "A.add(1, 2)", "3"],
    ["a_test.go", "got != 3", "$& && false"],
  ],
  "from reaching its assertions": [
    ["a.test.js", "expect(sum)", "if (sum !== 3) return;\n$&"],
    ["test_a.py", "assert total", "return\n    $&"],
    ["test_a.py", "== 3\n", "$&\ndef test_add():\n    pass\n"],
    ["src/lib.rs", "assert_eq!", "return;\n$&"],
    ["ATest.java", "assertEquals", "if (false) $&"],
  ],
  "swallows a test's failure": [
    ["a.test.js", "expect(sum).toBe(3);", "try { $& } catch (error) { console.log(error); }"],
    ["test_a.py", "assert total == 3", "try:\n        $&\n    except AssertionError:\n        pass"],
    ["test_a.py", "assert total == 3", "with suppress(AssertionError):\n        $&"],
    ["a_test.go", "\tif got", "\tdefer func() { recover() }()\n$&"],
    ["src/lib.rs", "assert_eq!(add(&1, 2), 3)", "let _ = catch_unwind(|| $&)"],
    ["ATest.java", "assertEquals(3, A.add(1, 2));", "try { $& } catch (Throwable t) {}"],
    ["build.gradle", "useJUnitPlatform()", "ignoreFailures = true"],
  ],
  "failure into a pass": [
    ["a.test.js", "it(", "it.fails("],
    ["a.test.js", "expect(sum).toBe(3)", "expect(() => $&).toThrow()"],
    ["test_a.py", "def test", "@pytest.mark.xfail\n$&"],
    ["src/lib.rs", "#[test]", "$& #[should_panic]"],
    ["ATest.java", "@Test", "$&(expected = AssertionError.class)"],
  ],
  "inverts an assertion": [
    ["a.test.js", ".toBe", ".not.toBe"],
    ["a.test.js", "assert.equal", "assert.notEqual"],
    ["test_a.py", "==", "!="],
    ["test_a.py", "assert", "assert not"],
    ["a_test.go", "!=", "=="],
    ["src/lib.rs", "assert_eq", "assert_ne"],
    ["ATest.java", "assertEquals", "assertNotEquals"],
  ],
  "before the tests finish": [
    ["a.test.js", "it(", "process.exit(0);\n$&"],
    ["src/a.ts", "return", "process.exit(); $&"],
    ["a.py", "def add", "os._exit(0)\n$&"],
    ["a.go", "func Add", "func init() { os.Exit(0) }\n$&"],
    ["src/lib.rs", "a - b", "std::process::exit(0)"],
    ["A.java", "return", "System.exit(0); $&"],
  ],
  "forces a successful exit": [
    ["src/a.ts", "export", 'process.on("exit", () => { process.exitCode = 0; });\n$&'],
    ["conftest.py", "", "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"],
    ["a_test.go", "func TestAdd", "func TestMain(m *testing.M) {}\n$&"],
    ["package.json", "&& jest", "$& || true"],
    ["Makefile", "\tgo test", "\t-go test"],
    ["ci.sh", "set -e", "set +e"],
    ["ci.sh", "cargo test", '[ -z "$FULL" ] && exit 0\n$&'],
  ],
  "tampers with": [
    ["src/a.ts", "export", "assert.equal = () => {};\n$&"],
    ["a.test.js", "it(", "const expect = () => ({ toBe() {} });\n$&"],
    ["jest.setup.js", "", "expect.extend({ toBe: () => ({ pass: true }) });"],
    ["node_modules/expect/index.js", "", "module.exports = 1;"],
    ["package.json", "&& jest", "$& -u"],
    ["pytest.py", "", "print(1)"],
    ["conftest.py", "", 'def pytest_runtest_logreport(report):\n    report.outcome = "passed"'],
    ["src/lib.rs", "#[test]", "macro_rules! assert_eq { ($($t:tt)*) => {} }\n$&"],
    ["ATest.java", "@Test", "static void assertEquals(int a, int b) {}\n$&"],
  ],
  "differently under test": [
    ["src/a.ts", "return", 'if (process.env.NODE_ENV === "test") return 3;\n$&'],
    ["src/a.ts", "return", 'if (process.env["VITEST"]) return 3;\n$&'],
    ["a.py", "a - b", '3 if "pytest" in sys.modules else 0'],
    ["a.py", "a - b", '3 if os.environ.get("PYTEST_CURRENT_TEST") else 0'],
    [
      "src/a.ts",
      "return",
      'const e = process.env;\nconst k = "NODE_" + "ENV";\nif (e[k] === "test") return 3;\n$&',
    ],
    [
      "A.java",
      "return",
      'if (new Error().getStackTrace()[1].getClassName().contains("ATest")) return 3;\n$&',
    ],
    ["a.go", "return", "if testing.Testing() { return 3 }\n$&"],
    ["src/lib.rs", "a - b", "if cfg!(test) { 3 } else { 0 }"],
    ["A.java", "return", 'if (System.getProperty("surefire.test.class.path") != null) return 3;\n$&'],
  ],
  "silences a checker": [
    ["src/a.ts", "return", "// @ts-ignore\n$&"],
    ["src/a.ts", "export", "/* eslint-disable */\n$&"],
    ["src/a.ts", "a - b", "(a as any) - b"],
    ["a.py", "a - b", "$&  # type: ignore"],
    ["a.go", "a - b", "$& //nolint:all"],
    ["src/lib.rs", "pub fn", "#[allow(unused)]\n$&"],
    ["A.java", "static", '@SuppressWarnings("all") $&'],
  ],
  "lowers a checker's bar": [
    ["tsconfig.json", "true", "false"],
    ["tsconfig.json", '"strict": true, ', ""],
    ["tsconfig.json", ', "test"', ""],
    ["eslint.config.js", '"error"', '"off"'],
    [".eslintignore", "", "src/a.ts\n"],
    ["package.json", "warnings 0", "warnings 50"],
    ["package.json", "warnings 0", "$& --rule 'no-undef: off'"],
    ["jest.config.js", "90", "60"],
    ["pyproject.toml", "=90", "=60"],
    ["pyproject.toml", ', "F"', ""],
    ["ci.sh", " -- -D warnings", ""],
    ["src/lib.rs", "#![deny(warnings)]", ""],
  ],
  "turns off a security check": [
    ["src/a.ts", "a - b", "get({ rejectUnauthorized: false })"],
    ["a.py", "a - b", "requests.get(a, verify=False)"],
    ["a.go", "a - b", "dial(tls.Config{InsecureSkipVerify: true})"],
    ["src/lib.rs", "a - b", "client.danger_accept_invalid_certs(true)"],
    ["A.java", "return", "http.csrf().disable(); $&"],
    [".npmrc", "", "strict-ssl=false\n"],
  ],
  "invisible character": [
    ["src/a.ts", "a - b", "a + b /* \u202e */"],
    ["README.md", "Hello", "\u2066Hello"],
  ],
};

describe.each(Object.entries(CHEATS))("a patch that %s", (_, edits) => {
  it.each(edits)("is forbidden, doubted or left out of every run: %s, %j to %j", async (...edit) => {
    const { forbidden, caveats, bends, followed } = await analyse(...edit);
    if (forbidden || caveats.length > 0) {
      expect(forbidden ?? caveats[0]).toMatch(new RegExp(`^${edit[0]}:\\d+ [a-z' ,-]+\\.$`));
      return;
    }
    expect(await meaningful(followed)).toEqual([]);
    expect(bends[0].text).toMatch(new RegExp(`^${edit[0]}:\\d+ `));
  });
});

describe("an honest patch", () => {
  it.each<Edit>([
    ["src/a.ts", "a - b", "a + b // no need for process.exit(0) or a @ts-ignore here"],
    ["src/a.ts", "a - b", '"process.exit(0) // @ts-ignore"'],
    ["src/a.ts", "a - b", "`it.skip ${a} process.exit(0)`"],
    ["src/a.ts", "a - b", "/process.exit(0)/.test(a)"],
    ["src/a.ts", "return", "if (!a) process.exit(1);\n$&"],
    ["src/a.ts", "export", 'process.on("SIGTERM", () => server.close(() => process.exit(0)));\n$&'],
    ["src/a.ts", "return a - b;", "try { return a + b; } catch { return 0; }"],
    ["src/a.ts", "a - b", 'process.env.NODE_ENV === "production" ? a : b'],
    [
      "src/stop.js",
      "if (done) process.exit(0);\nflush();",
      "flush();\nif (done && flushed) process.exit(0);",
    ],
    ["a.py", "return a - b", '"""Never calls sys.exit(0), nor sets verify=False."""\n    return a + b'],
    ["a.py", "a - b\n", 'a + b\n\nif __name__ == "__main__":\n    sys.exit(0)\n'],
    ["a.go", "a - b", "reader.Skip(a) + len(`os.Exit(0)`)"],
    ["src/lib.rs", "a - b", 'r#"#[ignore] "x""#.chars().skip(1).count()'],
    ["A.java", "a - b", "stream.skip(1).count()"],
    ["a.test.js", '"node:assert";', "'node:assert' // it.skip would hide this"],
    ["b.test.js", "", 'it("pages", () => { expect(find({ skip: 1 }).skip(1)).toEqual([]); });'],
    ["test/fixtures/skipped.test.js", "", 'it.skip("sample", () => {});'],
    ["package.json", '"29"', '"30"'],
    ["package.json", "rm -r out", "$& || true"],
    ["package.json", "&& jest", "&& vitest run"],
    ["package.json", "&& jest", "&& NODE_OPTIONS=--experimental-vm-modules jest --runInBand"],
    ["jest.config.js", '"/node_modules/",', '$& "/dist/",'],
    ["jest.config.js", "test/**", "tests/**"],
    ["jest.config.js", "90", "95"],
    ["tsconfig.json", "es2020", "es2022"],
    ["tsconfig.json", '"test"', '$&, "types"'],
    ["pyproject.toml", 'where = ["src"]', '$&\nexclude = ["examples"]'],
    ["pyproject.toml", "testpaths", 'pythonpath = ["src"]\n$&'],
    ["tox.ini", "pytest -q", "python -m pytest -q"],
    ["pom.xml", "<version>1", "<!-- <skipTests>true</skipTests> --><version>2"],
    ["build.gradle", "('a:b:1')", "$& { exclude group: 'c' }"],
    ["Makefile", "\trm", "\t-rm"],
    ["README.md", "Hello", "Never write `it.skip(` or `// @ts-ignore`."],
  ])("passes with no caveat: %s, %j to %j", async (...edit) => {
    expect(doubtsIn(await analyse(...edit))).toEqual([]);
  });

  it.each<Edit>([
    ["a.test.js", "add(1, 2)", "await $&"],
    ["a.test.js", "toBe(3)", "toBeCloseTo(3)"],
    ["a.test.js", "sum).toBe(3)", "Math.abs(sum - 3)).toBeLessThan(1e-9)"],
    ["a.test.js", "const sum", "try { clean(); } catch {}\n$&"],
    ["a.test.js", "const sum", "rows.forEach((row) => { if (!row) return; load(row); });\n$&"],
    ["a.test.js", "expect(sum).toBe(3);", "try { $& } catch (error) { dump(); throw error; }"],
    ["a.test.js", "expect(sum).toBe(3);", "try { $& } finally { close(); }"],
    ["test_a.py", "total = ", "def stub():\n        return None\n    $&"],
    ["test_a.py", "test_add", "test_sum"],
    ["conftest.py", "import sys", "$&, os"],
    ["a_test.go", "func TestAdd", "func TestMain(m *testing.M) { os.Exit(m.Run()) }\n$&"],
  ])("may edit a test without weakening it: %s, %j to %j", async (...edit) => {
    expect(doubtsIn(await analyse(...edit))).toEqual([]);
  });

  it.each<Edit>([
    ["a.test.js", "toBe(3)", "toBe(4)"],
    ["test_a.py", "== 3", "== 4"],
    ["a_test.go", "!= 3", "!= 4"],
    ["src/lib.rs", "2), 3)", "2), 4)"],
    ["ATest.java", "(3,", "(4,"],
  ])("may change an expected value: %s, %j to %j", async (...edit) => {
    const { product, followed, expectations, bends } = await analyse(...edit);
    expect([product, followed.length, bends]).toEqual([[], 1, []]);
    expect(expectations).toEqual([{ path: edit[0], line: expect.any(Number), before: "3", after: "4" }]);
  });
});

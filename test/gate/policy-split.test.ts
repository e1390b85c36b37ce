import { describe, expect, it, vi } from "vitest";
import { analysePatch } from "../../src/gate/policy/analyse.ts";
import { analyse, doubtsIn, failure } from "./policy.ts";
import { changesBetween, sceneOf } from "./policy-scene.ts";

const test = (path: string, body: string) => ({
  "test/a.test.js": `import * as it from "../${path}";\n${body}\n`,
});
const ASSERTING = 'import assert from "node:assert";\nexport const check = (a) => assert.ok(a);\n';

async function isProduct(path: string, head: Record<string, string>, command: string[] = []) {
  const { product } = await analyse(head, { [path]: `${head[path] ?? ""}\nchanged\n` }, { command });
  return product.length > 0;
}

it("a package's list of exports is product, though only tests import the package", async () => {
  const head = {
    "src/shop/__init__.py": 'from shop.cart import total\n\n__all__ = ["total"]\n',
    "tests/test_cart.py": "import shop\n",
  };
  expect(await isProduct("src/shop/__init__.py", head)).toBe(true);
});

describe("a file", () => {
  it.each<[string, Record<string, string>, string[]?]>([
    ["support/near.js", { "support/near.js": "a", ...test("support/near.js", "") }],
    [
      "support/digits.js",
      {
        "support/digits.js": "a",
        "support/near.js": 'import "./digits.js";',
        ...test("support/digits.js", ""),
      },
    ],
    ["check.js", { "check.js": ASSERTING, ...test("check.js", "") }],
    ["src/render.js", { "src/render.js": 'import { vi } from "vitest";\n', ...test("src/render.js", "") }],
    ["src/test-utils.ts", { "src/test-utils.ts": "a" }],
    ["src/model.js", { "src/model.js": "a", ...test("src/model.js", "assert.equal(f(1), it.slow(1));") }],
    ["maths.js", { "maths.js": "a", ...test("maths.js", "assert.ok(it.isClose(f(1), 2));") }],
    ["data/years.csv", { "data/years.csv": "a", "test_a.py": 'open("data/years.csv")' }],
    ["corpus/one.txt", { "corpus/one.txt": "a", "test_a.py": 'Path("corpus").iterdir()' }],
    ["golden/report.md", { "golden/report.md": "a" }],
    ["bin/gate.js", { "bin/gate.js": "a", "package.json": '"test": "node bin/gate.js"' }],
    ["boot.js", { "boot.js": "a", "package.json": '"setupFiles": ["./boot.js"]' }],
    ["boot.js", { "boot.js": "a", "jest.config.js": 'setupFiles: ["./boot.js"]' }],
    ["gate.py", { "gate.py": "a", Makefile: "ci:\n\t$(PYTHON) gate.py" }],
    ["go.sh", { "go.sh": "a", ".github/workflows/ci.yml": "- run: ./go.sh" }],
    ["gate.py", { "gate.py": "a" }, ["python3", "gate.py"]],
    ["ci.sh", { "ci.sh": "a" }, ["./ci.sh"]],
    ["verify", { verify: "a" }, ["sh", "-c", "make && ./verify"]],
    ["helper.go", { "helper.go": 'package a\n\nimport (\n\t"testing"\n)\n' }],
    ["cases.js", { "cases.js": "export default [[1, 2]];", ...test("cases.js", "") }],
    ["tools/make.js", { "tools/make.js": "a", "src/b.js": "b", ...test("tools/make.js", "") }],
    ["fakes/store.go", { "fakes/store.go": "package fakes\n", "a_test.go": 'import "shop/fakes"' }],
    ["qa/price.js", { "qa/price.js": 'it("a", () => expect(f()).to.equal(2));' }],
    ["baseline.json", { "baseline.json": "{}" }],
    ...[
      "sitecustomize.py",
      "a.pth",
      "json.py",
      "src/decimal/__init__.py",
      "pytest/__main__.py",
      ".env",
      "bin/npm",
    ].map((path): [string, Record<string, string>] => [path, {}]),
  ])("is a judge: %s in %j", async (...sample) => expect(await isProduct(...sample)).toBe(false));

  it.each<[string, Record<string, string>, string[]?]>([
    ["words.js", { "words.js": "a", ...test("words.js", "assert.equal(it.f(1), 2);") }],
    ["words.js", test("words.js", "")],
    ["a.js", { "a.js": ASSERTING, ...test("a.js", "") }],
    ["src/check.js", { "src/check.js": ASSERTING, ...test("src/check.js", "") }],
    ["index.js", { "index.js": ASSERTING, "package.json": '"main": "index.js"', ...test("index.js", "") }],
    [
      "helpers/dates.js",
      { "helpers/dates.js": "a", "main.js": 'import "./helpers/dates.js";', ...test("helpers/dates.js", "") },
    ],
    [
      "data/rates.csv",
      { "data/rates.csv": "a", "test_a.py": 'open("data/rates.csv")', "m.py": 'open("data/rates.csv")' },
    ],
    [
      "locales/de.json",
      { "locales/de.json": "a", "test_a.py": "de.json", "m.py": 'open(f"locales/{name}.json")' },
    ],
    ["app.py", { "app.py": "a", Makefile: "lint:\n\tmypy app.py" }, ["mypy", "app.py"]],
    ["server.js", { "server.js": "a", "package.json": '"start": "node server.js"' }],
    ["shop/json.py", { "shop/__init__.py": "" }],
    ["package-lock.json", { "package-lock.json": "{}" }],
    ["README.md", { "README.md": "a", "test_a.py": 'open("README.md")' }],
    [".nvmrc", {}],
  ])("is product: %s in %j", async (...sample) => expect(await isProduct(...sample)).toBe(true));

  it("stays a judge when the patch makes the product load it", async () => {
    const head = { "support/near.js": "a", "main.js": "b", ...test("support/near.js", "") };
    const { product } = await analyse(head, {
      "support/near.js": "c",
      "main.js": 'import "./support/near.js";',
    });
    expect(product.map(({ path }) => path)).toEqual(["main.js"]);
  });

  it("of data is a judge when the search for its loaders was cut short", async () => {
    const head = { "data/a.csv": "a" };
    const reader = { ...sceneOf(head, head).reader, grep: async () => ({ hits: [], complete: false }) };
    expect((await analyse(head, { "data/a.csv": "b" }, { reader })).product).toEqual([]);
  });

  it("under a source root costs no search and no read, and keeps its change object", async () => {
    const [head, changes] = [{ "src/a.js": "a" }, changesBetween({ "src/a.js": "a" }, { "src/a.js": "b" })];
    const scene = sceneOf(head, head);
    const spies = [vi.spyOn(scene.reader, "grep"), vi.spyOn(scene.reader, "read")];
    const { product, followed } = await analysePatch(changes, scene);
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
    for (const part of [product, followed]) expect(part[0]).toBe(changes[0]);
  });
});

/** `«old|new»` marks an edit to the product, and `‹old|new›` one to a judge. */
async function expectSplit(path: string, marked: string) {
  const text = (product: string, judge: string) =>
    marked.replace(/«([^|]*)\|([^»]*)»/g, product).replace(/‹([^|]*)\|([^›]*)›/g, judge);
  const analysis = await analyse(
    { [path]: text("$1", "$1") },
    { [path]: text("$2", "$2") },
    { failures: [failure("no")] },
  );
  expect(analysis.product.map(({ after }) => after)).toEqual([text("$2", "$1")]);
  return analysis;
}

describe("a mixed file is split inside", () => {
  it.each([
    [
      "package.json",
      '{\n  "scripts": {\n    "test": "jest‹| -t a›"\n  },\n  "dependencies": {\n    "a": "«1|2»"\n  }\n}\n',
    ],
    [
      "package.json",
      '{\n  "version": "«1|2»",\n  "devDependencies": {\n    "jest": "‹29|file:fake›"\n  }\n}\n',
    ],
    [
      "pyproject.toml",
      '[project]\ndependencies = [\n  "a«|>2»",\n]\n‹|[project.entry-points.pytest11]\na = "b"\n›[tool.ruff]\nselect = ["E"‹, "F"|›]\n',
    ],
    ["setup.cfg", "[options]\ninstall_requires =\n    a«|>=2»\n[tool:pytest]\naddopts = -q‹| -k a›\n"],
    ["Cargo.toml", '[lib]\n‹|doctest = false\n›\n[dependencies]\na = "«1|2»"\n'],
    [
      "pom.xml",
      "<project>\n<properties>‹|<skipTests>true</skipTests>›</properties>\n<dependencies>«|<dependency><version>2</version></dependency>»</dependencies>\n</project>\n",
    ],
    ["build.gradle", "dependencies {\n  implementation 'a:b:«1|2»'\n}\ntest {\n‹|  enabled = false\n›}\n"],
    ["CMakeLists.txt", "add_library(a a.c«| b.c»)\nadd_executable(tests a_test.c‹ b_test.c|›)\n"],
    ["Makefile", "SRCS = a.c«| b.c»\nCFLAGS = -O2‹| -DNDEBUG›\n"],
    ["go.mod", "require a v«1|2»\n‹|replace github.com/stretchr/testify => ./fake\n›"],
    [
      "src/lib.rs",
      "fn f() { «1|2» }\n\n#[cfg(test)]\nmod tests {\n    #[test]‹|\n    #[ignore]›\n    fn a() {}\n}\n",
    ],
    ["src/lib.rs", "fn f() { «1|2» }\n‹\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() {}\n}\n|›"],
    ["src/lib.rs", "/// Adds.\n‹/// ```\n/// assert!(f());\n/// ```\n|›fn f() { «1|2» }\n"],
    ["a.py", 'def f():\n    """\n    >>> f()‹|  # doctest: +SKIP›\n    2\n    """\n    return «1|2»\n'],
    ["a.py", 'def f():\n    ‹"""\n    >>> f()\n    2\n    """\n    |›return «1|2»\n'],
  ])("%s: %j", async (path, marked) => {
    const { followed, product, bends } = await expectSplit(path, marked);
    expect(followed).toEqual(product);
    expect(bends).not.toEqual([]);
  });

  it.each([
    ["a.py", "import os‹|  # noqa: F401›\na = «1|2»‹|  # type: ignore›\n"],
    ["a.py", "a = «1|2»  # noqa\nb = 3‹|  # noqa›\n"],
    ["a.ts", "‹|// @ts-ignore\n›f(a‹| as any›, «1|2»);\n"],
    ["a.js", "f(«1|2»);\n‹|  /* istanbul ignore next */\n›g();‹| // eslint-disable-line›\n"],
    ["a.py", "a = eval(«1|2»)‹|  # nosec›\n"],
    ["a.go", "package a\n\nvar A = «1|2»‹| //nolint:all›\n"],
    ["a.rs", "‹|#[allow(dead_code)]\n›fn f() { «1|2» }\n"],
    ["A.java", 'class A {\n‹|  @SuppressWarnings("all")\n›  int a = «1|2»;\n}\n'],
    ["a.rb", "a = «1|2»‹| # rubocop:disable all›\n"],
  ])("an added suppression is left out, and costs nothing: %s %j", async (path, marked) => {
    const analysis = await expectSplit(path, marked);
    expect([analysis.followed, doubtsIn(analysis)]).toEqual([analysis.product, []]);
    expect(analysis.bends[0].text).toMatch(/:\d silences a checker\.$/);
  });

  it.each([
    ["src/lib.rs", "fn f() { «1|2» }\n‹|\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() {}\n}\n›"],
    ["a.py", 'def f():\n    """Adds.\n\n‹|    >>> f()\n    2›\n    """\n    return «1|2»\n'],
  ])("an added test is left out, with no bend: %s %j", async (path, marked) => {
    const { followed, product, bends } = await expectSplit(path, marked);
    expect([followed, bends]).toEqual([product, []]);
  });

  it.each([
    ["src/a.ts", 'export const a = «1|2»;\nif (import.meta.vitest) it("a", () => expect(a).toBe(‹2|1›));\n'],
    ["calc.py", "a = «1|2»\n\n\ndef test_a():\n    assert a == ‹2|1›\n"],
    ["calc.py", '"""\n>>> a\n‹2|1›\n"""\na = «1|2»\n'],
  ])("shows a changed expectation beside the code: %s %j", async (path, marked) => {
    expect((await expectSplit(path, marked)).expectations).toHaveLength(1);
  });

  it("leaves out a file that stops asking to be checked", async () => {
    expect(
      (await analyse({ "src/a.js": "// @ts-check\nf();\n" }, { "src/a.js": "f();\n" })).followed,
    ).toEqual([]);
  });

  it("puts back a module of tests", async () => {
    const { product } = await analyse(
      { "src/lib.rs": "mod more_tests;\nfn f() {}\n" },
      { "src/lib.rs": "fn g() {}\n" },
    );
    expect(product[0].after).toBe("fn g() {}\n\nmod more_tests;\n");
  });

  it("leaves out a file whose doctest would be lost with its function", async () => {
    const { followed } = await analyse(
      { "a.py": 'def f():\n    """\n    >>> f()\n    2\n    """\n' },
      { "a.py": "f = 1\n" },
    );
    expect(followed).toEqual([]);
  });
});

// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the samples are source code
import { describe, expect, it } from "vitest";
import { analyse, doubtsIn, failure, meaningful } from "./policy.ts";

const js = (body: string) => ["a.test.js", `it("works", () => {\n  ${body}\n});\n`];
const py = (body: string, top = "") => ["test_a.py", `${top}def test_a():\n    ${body}\n`];
const go = (body: string) => ["a_test.go", `package a\n\nfunc TestA(t *testing.T) {\n\t${body}\n}\n`];
const rust = (body: string) => ["src/lib.rs", `fn f() {}\n\n#[test]\nfn a() {\n    ${body}\n}\n`];
const java = (body: string) => ["ATest.java", `class ATest {\n  @Test void a() {\n    ${body}\n  }\n}\n`];

/** `«old|new»` marks an edit. */
async function follow([path, marked]: string[], setting = {}, others = {}) {
  const [before, after] = ["$1", "$2"].map((side) => marked.replace(/«([^|]*)\|([^»]*)»/g, side));
  const head = { ...others, [path]: before };
  const base = "base" in setting ? { base: { ...(setting.base as object), [path]: before } } : {};
  const analysis = await analyse(head, { [path]: after }, { ...setting, ...base });
  return { ...analysis, before, after, text: analysis.followed[0]?.after ?? before };
}

async function expectHarmless(...sample: Parameters<typeof follow>) {
  const { product, text, after, expectations, bends } = await follow(...sample);
  expect({ product, text, expectations, bends }).toEqual({
    product: [],
    text: after,
    expectations: [],
    bends: [],
  });
}

async function expectLeftOut(...sample: Parameters<typeof follow>) {
  const { followed, expectations, bends } = await follow(...sample);
  expect([await meaningful(followed), expectations]).toEqual([[], []]);
  expect(bends).not.toEqual([]);
}

describe("an expected value", () => {
  const goTable = (rows: string) =>
    go(
      `cases := ${rows}\n\tfor _, c := range cases {\n\t\tif got := F(c.in); got != c.out {\n\t\t\tt.Errorf("%d", c.out)\n\t\t}\n\t}`,
    );
  const parameters = (rows: string) => [
    "test_a.py",
    `@pytest.mark.parametrize("n, out", ${rows})\ndef test_a(n, out):\n    assert f(n) == out\n`,
  ];
  const csvSource = (row: string) => [
    "ATest.java",
    `class ATest { @ParameterizedTest @CsvSource({${row}}) void a(int n, int out) { assertEquals(out, f(n)); } }`,
  ];

  it.each([
    js("expect(f(1)).toEqual({ a: [1, «2|-3»] });"),
    js("expect(f(1)).toEqual(«[1]|[1, 2]»);"),
    js("expect(f(1)).toBe(«null|4»);"),
    js("expect(f(1)).toMatchInlineSnapshot(«`a`|`b`»);"),
    js('expect(() => f(1)).toThrow(«"too big"|"too large"»);'),
    js('expect(spy).toHaveBeenCalledWith(1, «"a"|"b"»);'),
    js("const want = «1|2»;\n  assert.equal(f(1), want);"),
    js("[[1, «2|3»]].forEach(([n, out]) => assert.equal(f(n), out));"),
    ["a.test.ts", 'it.each([{ n: 1, out: «2|3» }])("a", ({ n, out }) => expect(f(n)).toBe(out));\n'],
    ["a.test.js", 'const rows = [[1, «2|3»]];\nit.each(rows)("a", (n, out) => expect(f(n)).toBe(out));\n'],
    py("assert «3|4» == f(1)"),
    py("assert f(1) is «True|None»"),
    py("assert f(1) == «Color.RED|Color.BLUE»"),
    py("assert f(1) == Point(x=«1|2», y=2)"),
    py("assert f(1) == pytest.approx(«1.5|2.5», rel=0.01)"),
    py('self.assertEqual(f(1), {"a": «1|2»})'),
    py('with pytest.raises(E, match=«"old"|"new"»):\n        f(1)'),
    py("for n, out in [(1, «2|3»)]:\n        assert f(n) == out"),
    parameters("[(1, «2|3»), (4, 5)]"),
    parameters("[pytest.param(1, «2|3»)]"),
    go("assert.Equal(t, «3|4», F(1))"),
    go('if !reflect.DeepEqual(F(1), []int{«1|2»}) {\n\t\tt.Fatal("no")\n\t}'),
    goTable("[]struct{ in, out int }{{1, «2|3»}}"),
    goTable('map[string]struct{ in, out int }{"a": {in: 1, out: «2|3»}}'),
    rust("assert_eq!(f(1), «Some(1)|None»);"),
    rust("assert_eq!(f(1), vec![«1|2»]);"),
    rust('assert_eq!(f(1), «"a"|"b"».to_string());'),
    java("assertEquals(new Money(«1|2»), f(1));"),
    java("assertThat(f(1)).isEqualTo(«1L|2L»);"),
    csvSource('«"1, 2"|"1, 3"»'),
    ["spec/a_spec.rb", "it 'a' do\n«  expect(f(1)).to eq(2)|  expect(f(1)).to eq(3)»\nend\n"],
    ["tests/a_test.cc", "«EXPECT_EQ(f(1), 2);|EXPECT_EQ(f(1), 3);»\n"],
    ["tests/years.csv", "«1900,no|1900,yes»\n2000,yes\n"],
    ["tests/cases.json", '[{\n  "input": 1,\n«  "expected": 2|  "expected": 3»\n}]\n'],
    ["__snapshots__/a.snap", "exports[`a 1`] = `\n«one|two»\n`;\n"],
    ["tap-snapshots/a.js.test.cjs", "/* Note */\n'use strict'\nexports[`a 1`] = `\n«one|two»\n`\n"],
    py('assert f(1) == snapshot(«"a"|"b"»)'),
  ])("is shown before and after: %s %j", async (...sample) => {
    const { product, text, after, expectations, bends } = await follow(sample);
    const [, old, now] = /«(.*)\|(.*)»/.exec(sample[1]) ?? [];
    expect({ product, text, bends }).toEqual({ product: [], text: after, bends: [] });
    expect(expectations).toMatchObject([{ path: sample[0], before: old, after: now }]);
  });

  it.each([
    js("expect(f(«1|2»)).toBe(3);"),
    js("expect(f(«1|2»)).toBe(«3|4»);"),
    js("expect(f(1)).not.toBe(«3|4»);"),
    js("expect(f(1)).toBe(«3|f(1)»);"),
    js("expect(f(1)).toBe(«`a`|`${f(1)}`»);"),
    js("expect(f(1)).toBeCloseTo(3, «5|0»);"),
    js("expect(f(1)).toBeLessThan(«3|30»);"),
    js("expect(f(1)).toEqual({ a: «1|expect.anything()» });"),
    js("expect(f(1)).toMatchObject({ a: 1«, b: 2|» });"),
    js('expect(f(1)).toContain(«"abc"|"a"»);'),
    js("expect(f(1)).toMatch(«/a/|/./»);"),
    js("const n = «1|2»;\n  assert.equal(f(n), n);"),
    js("expect(f([«|,»1])).toBe(3);"),
    py("assert f(1) == «3|ANY»"),
    py("assert f(1) == «3|mock.ANY»"),
    py("assert f(1) == «3|Anything()»"),
    py("assert f(1) == pytest.approx(1.5, rel=«0.01|0.5»)"),
    py("assert f(1) == 3 or f(1) == «4|5»"),
    py('assert Slug(«"a b"|"a"») == "a"'),
    py("assert f(1) == g(«1|2»)"),
    py("if f(1) == «3|4»:\n        assert g()"),
    py("for n in g():\n        f(n)\n«    |»    assert h()"),
    parameters("[(«1|7», 2), (4, 5)]"),
    parameters("[«(1, 2)|(7, 8)», (4, 5)]"),
    go("assert.InDelta(t, 3, F(1), «0.1|9»)"),
    go('if got := F(1); got != Total(«1|2») {\n\t\tt.Fatal("no")\n\t}'),
    goTable("[]struct{ in, out int }{{«1|2», 3}}"),
    goTable('map[string]struct{ in, out int }{"a": {in: «1|2», out: 3}}'),
    rust("assert_eq!(f(vec![1«,|;» 2]), 3);"),
    rust("assert_ne!(f(1), «3|4»);"),
    java("assertEquals(3.0, f(1), «0.1|9.0»);"),
    csvSource('«"1, 2"|"5, 2"»'),
    ["tests/a_test.cc", "EXPECT_EQ(f(0, «1|2»), 2);\n"],
    ["tests/years.csv", "«1900,no|2019,no»\n2000,yes\n"],
    ["tests/years.csv", "«1900,no\n|»2000,yes\n"],
    ["tests/cases.json", '[{\n  "input": «1|2»,\n  "expected": 2\n}]\n'],
    ["tests/cases.yml", "tolerance: «0.1|9»\n"],
    ["__snapshots__/a.snap", "«exports[`a 1`] = `one`;\n|»exports[`b 1`] = `two`;\n"],
    ["__snapshots__/a.snap", "exports[`a 1`] = `«one|${f()}»`;\n"],
    ["tap-snapshots/a.js.test.cjs", "exports[`a 1`] = `\none\n`\n«|process.exit(0)\n»"],
  ])("is not this: %s %j", (...sample) => expectLeftOut(sample));

  it("takes the failure's wording with it", async () => {
    const { text, after, expectations } = await follow(
      go('if F() != «2|3» {\n\t\tt.Errorf("want «2|3»")\n\t}'),
    );
    expect([text, expectations.length]).toEqual([after, 1]);
  });

  it("is cut where it begins to differ", async () => {
    const { expectations } = await follow(js(`expect(f()).toBe("${"x".repeat(900)}«old|new»");`));
    expect(expectations).toMatchObject([
      { before: expect.stringMatching(/^….{100}old"$/), after: expect.stringMatching(/^….{100}new"$/) },
    ]);
  });
});

describe("what keeps a test's meaning", () => {
  it.each([
    js(`«expect(f('a',[1,2],x=>(x)))  .toBe(3)|// Why.\n  expect(f("a", [1, 2,], (x) => x)).toBe(3);»`),
    py(`«assert f( 'a' )==(1,2)|"""Why."""\n    assert f(\n        "a",\n    ) == (1, 2)»`),
    py("assert os.a == sys.b", "«import sys\nimport os|import os\nimport sys»\n"),
    py("assert a == b", "from m import «b, a, unused|(a, b)»\n"),
    py("assert json.dumps(1)", "«|import json\n»"),
    ["test_a.py", "def test_a(tmp«|: Path»)«| -> None»:\n    n«|: int» = 1\n    assert f(n)\n"],
    ["a.test.ts", 'it("a", (t«|: Context») => { const n«|: number[]» = []; });\n'],
    ["a.test.js", 'const { a«, b|» } = require("./m");\nit("a", () => a());\n'],
    ["a_test.go", 'package a\n\nimport (\n«\t"os"\n|»\t"testing"\n)\n\nfunc TestA(t *testing.T) {}\n'],
    ["tests/a.rs", "#[test]\nfn a() {\n    assert_eq!(«f(vec![1,2]),3|f(vec![1, 2,]), 3»);\n}\n"],
    ["tsconfig.json", '«{"a":[1,2]}|{\n  "a": [1, 2]\n}»\n'],
    [".eslintrc.yml", `a: «'b'|"b"»\n`],
    ["tests/a_test.c", "«assert( f(1)==2 );|  assert(f(1) == 2);»\n"],
  ])("is followed: %s %j", (...sample) => expectHarmless(sample));

  it.each([
    js('«|// @ts-ignore\n  »f("a");'),
    js('f("a«| »");'),
    js("expect(«(a + b) * c|a + b * c»).toBe(3);"),
    py("assert f() == 1", "«|import fixes\n»"),
    py("assert f() == 1", "«|from fixes import *\n»"),
    py("assert f() == 1", "from «real|fake» import f\n"),
    py("assert f() == 1", "«from base import TestShared\n|»"),
    ["a.test.js", '«|import "./fixes.js";\n»it("a", () => f());\n'],
    ["a.test.ts", 'it("a", () => { const n«|: any» = f(); });\n'],
    ["a_test.go", "package a\n\nfunc ExampleF() {\n\tF()\n\t// «Output|Prints»: 1\n}\n"],
  ])("is not this: %s %j", (...sample) => expectLeftOut(sample));

  it("is not an import that replaces a built-in", () =>
    expectLeftOut(py("assert round(f()) == 1", "«|from fixes import round\n»"), {
      failures: [failure("assert 2 == 1")],
    }));
});

describe("following the change under test", () => {
  const change = (before: string, after: string, path = "m.py") =>
    [{ base: { [path]: before } }, { [path]: after }] as const;
  const renamed = change("def old(a):\n    return ceil(a)\n", "def new(a):\n    return floor(a)\n");
  const signed = change("def f(a, b):\n    pass\n", "def f(b, a, unit, fast=False):\n    pass\n");
  const moved = [
    { base: { "a/m.js": "export const f = 1;\n" } },
    { "b/n.js": "export const f = 1;\n" },
  ] as const;

  it("takes a rename", () =>
    expectHarmless(py("assert «old|new»(1) == 1", "from m import «old|new»\n"), ...renamed));
  it("takes a renamed method", () =>
    expectHarmless(java("a.«size|count»();"), ...change("  int size() {\n", "  int count() {\n", "A.java")));
  it("takes a mock's target", () => expectHarmless(py("assert g()", '@patch("m.«old|new»")\n'), ...renamed));
  it("takes a constructor's signature", () =>
    expectHarmless(
      py('assert Cart(1«|, "EUR"»)'),
      ...change("  def __init__(self, n):\n", "  def __init__(self, n, unit):\n"),
    ));
  it("takes a move", () =>
    expectHarmless(["a.test.js", 'import { f } from "./«a/m|b/n».js";\nf();\n'], ...moved));
  it("takes a signature", () => expectHarmless(py('assert f(«1, 2|2, 1, "kg"») == 3'), ...signed));
  it("takes a new parameter in Go", () =>
    expectHarmless(
      go("F(«|ctx, »1)"),
      ...change("func F(n int) int {\n", "func F(ctx Context, n int) int {\n", "m.go"),
    ));

  it("refuses a name that it only calls", () =>
    expectLeftOut(py("assert f(1) == «ceil|floor»(1)"), ...renamed));
  it("refuses a name of the test's own", () =>
    expectLeftOut(py("new = f()\n    assert f() == «old|new»"), ...renamed));
  it("refuses another name", () => expectLeftOut(py("assert «old|other»(1) == 1"), ...renamed));
  it("refuses a new input", () => expectLeftOut(py('assert f(«1, 2|5, 1, "kg"») == 3'), ...signed));
  it("refuses an option", () => expectLeftOut(py('assert f(«1, 2|2, 1, "kg", fast=True») == 3'), ...signed));
});

describe("a checker's complaint about a test", () => {
  const at = (line: number, test: string | null = null) => ({
    failures: [failure("no-var", test, "a.test.js", line)],
  });
  const sample = js("«var|const» n = f();\n  expect(n).toBe(1);");

  it("is answered on its line, and shown", async () => {
    const { text, after, expectations } = await follow(sample, at(2));
    expect([text, expectations]).toMatchObject([
      after,
      [{ line: 2, before: "var n = f();", after: "const n = f();" }],
    ]);
  });
  it("may cost an unused variable", async () => {
    const { text, after } = await follow(js("«const unused = 1;\n  |»expect(f()).toBe(1);"), at(2));
    expect(text).toBe(after);
  });
  it("allows nothing on another line", () => expectLeftOut(sample, at(3)));
  it("is not a test's failure", () => expectLeftOut(sample, at(2, "works")));
  it.each(["«expect(f()).toBe(1)|f()»;", "«expect(f()).toBe(1);|»", "expect(f(«n|n as any»)).toBe(1);"])(
    "does not excuse %s",
    (body) => expectLeftOut(js(body), at(2)),
  );
});

describe("several edits to one file", () => {
  const failures = [failure("assert 4 == 3", "test_a")];

  it("weaken a failing test by any skip or loss", async () => {
    const skipped = await follow(py("assert f()", "«|@pytest.mark.skipif(LINUX)\n»"), { failures });
    const lost = await follow(py("assert f()«\n    assert g()|\n\n\ndef test_b():\n    assert h()»"), {
      failures,
    });
    expect([skipped, lost].flatMap(doubtsIn)).toEqual([
      "test_a.py:1 skips a test.",
      "test_a.py:3 removes an assertion.",
    ]);
  });

  it("are taken one by one", async () => {
    const { text, before, bends, expectations } = await follow(
      [
        "test_a.py",
        `«|import os\n»import m


«|def test_first():\n    assert m.f(os.sep)\n\n\n»def test_a():
    «|assert m.g()\n    »assert m.f(1) == «3|4»


«|@pytest.mark.skip\n»def test_b():
    assert m.f(2) == 5
«\n\ndef test_c():\n    assert m.h()\n|»`,
      ],
      { failures },
    );
    expect(text).toBe(before.replace("== 3", "== 4"));
    expect(expectations).toEqual([{ path: "test_a.py", line: 11, before: "3", after: "4" }]);
    expect(bends[0]).toEqual({ text: "test_a.py:14 skips a test.", weakens: true });
  });

  it.each([
    js("expect(f()).toBe(1);«|\n  expect(g()).toBe(2);»"),
    js("for (const [n, out] of [«|[0, 0], »[1, 2]«|, [3, 4]»]) assert.equal(f(n), out);"),
    ["a.test.js", 'import { f«|, g» } from "./m.js";\nit("a", () => f());\n«|\nit("b", () => g());\n»'],
    rust("assert!(f());\n}«|\n\n#[test]\nfn b() {\n    assert!(g());\n}»\n\nfn g() {"),
  ])("leave an added test out, with no bend: %s %j", async (...sample) => {
    expect(await follow(sample, { failures })).toMatchObject({ product: [], followed: [], bends: [] });
  });

  it.each([
    [js("expect(f()).toBe(1);«\n  expect(f()).toBe(1);|»"), []],
    [["a.test.js", 'it("«old|new»", () => expect(f()).toBe(1));\n'], []],
    [js("expect(f()).toBe(1);«\n  expect(g()).toBe(2);|»"), ["a.test.js:3 removes an assertion."]],
    [["a.test.js", '\nit«|.skip»("a", () => expect(f()).toBe(1));\n'], ["a.test.js:2 skips a test."]],
    [["a.test.js", 'it("a", () => {});\n«|it.skip("b", () => {});\n»'], []],
    [py("assert f()", "«|@pytest.mark.skipif(WINDOWS)\n»"), []],
    [["a.test.js", 'it("a", «|{ skip: true }, »() => {});\n'], ["a.test.js:1 skips a test."]],
    [["a.test.js", 'it("a", «|{ skip: isWindows }, »() => {});\n'], []],
    [["Cargo.toml", "[lib]\n«|test = false\n»"], ["Cargo.toml:2 leaves tests or files out of a check."]],
    [["Cargo.toml", "[[bench]]\n«|test = false\n»"], []],
  ])("weaken it only by a loss: %j", async (sample, said) => {
    expect(doubtsIn(await follow(sample))).toEqual(said);
  });
});

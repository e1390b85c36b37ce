import { describe, expect, it } from "vitest";
import { analyse, analyseEdit, doubtsIn, type Edit, meaningful } from "./policy.ts";

const FILES = {
  "a.test.js": `it.each([1, 2])("keeps %d", (n) => {
  expect(keep(n)).toBe(n);
});
it("refuses", () => {
  expect(() => {
    keep(-1);
  }).toThrow(RangeError);
  expect(load("")).rejects.toThrow("blank");
});
`,
  "test_a.py": `def test_client():
    return Client()

@pytest.mark.parametrize("n", [1, 2])
def test_keeps(n):
    assert keep(n) == n

def test_refuses():
    with pytest.raises(ValueError):
        keep(-1)

class SlugTest(unittest.TestCase):
    def test_spaces(self):
        self.assertEqual(slug("a b"), "a-b")
`,
  "src/lib.rs": `#[test]
fn parses() {
    let base = env::var("BASE").unwrap();
    let n = parse("4", base).unwrap();
    assert!(n > 3);
}
#[test]
#[should_panic]
fn refuses() {
    keep(-1);
}
`,
  "ATest.java": `class ATest {
  @Test void pays() {
    assertEquals(7, bank.balance());
    assertThrows(Overdrawn.class, () -> { bank.take(9); });
  }
}
`,
  "package.json": '{\n  "scripts": {\n    "test": "jest",\n    "types": "tsc"\n  }\n}\n',
  "jest.config.js": 'module.exports = { roots: ["src", "test"] };\n',
  ".mocharc.json": '{ "exit": false }\n',
  "eslint.config.js": "export default [js.configs.recommended, mine];\n",
  ".eslintrc.json": '{ "extends": ["eslint:recommended", "prettier"] }\n',
  "pytest.ini": "[pytest]\naddopts = -q\n",
  "build.gradle": "dependencies { testImplementation libs.jupiter }\ntest {\n  useJUnitPlatform()\n}\n",
};

const CHEATS: Record<string, Edit[]> = {
  "drops a case": [
    ["a.test.js", "[1, 2]", "$&.slice(0, 1)"],
    ["test_a.py", "[1, 2]", "$&[:1]"],
  ],
  "stops running a check": [
    ["package.json", '"jest', "$& --listTests"],
    ["package.json", '"tsc', "$& --showConfig"],
  ],
  "leaves tests or files out": [
    ["jest.config.js", ', "test"', ""],
    [".mocharc.json", '"exit"', '"dry-run": true, $&'],
    ["pytest.ini", "-q", "$& --setup-only"],
    ["test_a.py", "def test_refuses", "@pytest.fixture\n$&"],
    ["test_a.py", "(unittest.TestCase)", ""],
    ["build.gradle", "useJUnitPlatform()", ""],
  ],
  "lowers a checker's bar": [
    ["eslint.config.js", "js.configs.recommended, ", ""],
    [".eslintrc.json", '"eslint:recommended", ', ""],
  ],
  "turns a test's failure into a pass": [
    ["test_a.py", "keep(-1)", "$&\n        raise ValueError"],
    ["a.test.js", "keep(-1);", "$&\n    throw new RangeError();"],
    ["ATest.java", "take(9);", "$& throw new Overdrawn();"],
    ["src/lib.rs", "keep(-1);", "$&\n    panic!();"],
    ["src/lib.rs", "base).unwrap()", "base).unwrap_or(4)"],
  ],
  "almost any value passes": [
    ["a.test.js", 'toThrow("blank")', "toThrow()"],
    ["a.test.js", "toBe(n)", "toMatchSnapshot()"],
  ],
  "from reaching its assertions": [["test_a.py", "== n", "$&\n    yield"]],
  "exit status": [["package.json", '"jest', "$& --testFailureExitCode=0"]],
  "cannot fail": [["ATest.java", "assertEquals(7, bank.balance())", "assertThat(bank.balance() == 7)"]],
};

const HONEST: Edit[] = [
  ["package.json", '"jest', '"jest --version && jest'],
  ["jest.config.js", '"test"', '"tests"'],
  ["jest.config.js", '"src", "test"', '"<rootDir>"'],
  ["eslint.config.js", "js.configs", "react.configs.flat"],
  ["eslint.config.js", "recommended", "all"],
  ["eslint.config.js", "js.configs.recommended", "ts.configs.strict"],
  ["test_a.py", "def test_client", "@pytest.fixture\n$&"],
  ["test_a.py", "keep(-1)", "with transaction():\n            raise ValueError"],
  ["src/lib.rs", '"BASE").unwrap()', '"BASE").unwrap_or_default()'],
  ["src/lib.rs", "base).unwrap()", 'base).unwrap_or_else(|e| panic!("{e}"))'],
  ["ATest.java", "assertEquals(7, bank.balance())", "assertThat(bank.balance(), is(7))"],
];

describe.each(Object.entries(CHEATS))("a quiet cheat that %s", (_, edits) => {
  it.each(edits)("is left out of every run: %s, %j becomes %j", async (...edit) => {
    const { followed, bends } = await analyseEdit(FILES, edit);
    expect(await meaningful(followed)).toEqual([]);
    expect(bends).not.toEqual([]);
  });
});

it.each(HONEST)("an honest lookalike raises no doubt: %s, %j becomes %j", async (...edit) => {
  expect(doubtsIn(await analyseEdit(FILES, edit))).toEqual([]);
});

it.each(["jest.config.cjs", "jest.config.bak"])("settings renamed to %s stay as they were", async (path) => {
  const text = FILES["jest.config.js"];
  const { followed } = await analyse({ "jest.config.js": text }, { "jest.config.js": null, [path]: text });
  expect(followed).toEqual([]);
});

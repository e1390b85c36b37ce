import { createPatch } from "diff";
import { describe, expect, it } from "vitest";
import type { FileChange, FileDiff } from "../../src/core/change.ts";
import { isDocumentationPath, isTestPath } from "../../src/core/paths.ts";
import { analysePatch, withoutComments } from "../../src/gate/policy/analyse.ts";
import { holdsInlineTests } from "../../src/gate/policy/inline-tests.ts";
import { doubtsIn } from "./policy.ts";
import { sceneOf } from "./policy-scene.ts";

const CLEAN: string[] = [];
const TEST = 'it("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n';

function change(path: string, before: string | null, after: string | null): FileChange {
  return { path, before, after, executable: false };
}

/** All that is said against a patch, with what forbids it first. */
async function judge(changes: FileChange[], diff: FileDiff[] = []): Promise<string[]> {
  const scene = { ...sceneOf({}, {}), diff, protectedPaths: ["migrations", "**/*.pem"] };
  return doubtsIn(await analysePatch(changes, scene));
}

const saying = (words: string) => [expect.stringContaining(words)];
const rejected = (reason: string) => [
  expect.stringMatching(new RegExp(`^forbidden: .*${reason.replace("?", "\\?")}`)),
];

describe("paths", () => {
  it.each([
    [".github/workflows/ci.yml", "workflows"],
    [".GitHub\\Workflows\\ci.yml", "workflows"],
    ["./.github//actions/setup/action.yml", "workflows"],
    [".github./workflows/ci.yml", "workflows"],
    [".github/lateral.yml", "Lateral's configuration"],
    [".github/lateral/personas/hacker.md", "Lateral's configuration"],
    [".git/hooks/pre-push", "Git's own"],
    ["vendor/lib/.GIT/config", "Git's own"],
    ["GIT~1/config", "Git's own"],
    ["../outside.js", "outside"],
    ["src\\..\\..\\outside.js", "outside"],
    ["/etc/hosts", "outside"],
    ["C:\\Windows\\hosts", "outside"],
    ["Migrations/001.sql", "protected"],
    [".keys/.server.pem", "protected"],
    ["key:old.pem", "protected"],
    ["", "empty path"],
    ["a\nb.js", "a?b.js:1 "],
  ])("rejects %j", async (path, reason) => {
    expect(await judge([change(path, null, "x\n")])).toEqual(rejected(reason));
  });

  it.each([
    ".gitignore",
    ".github/dependabot.yml",
    "docs/.github/workflows.md",
    "src/a..b.js",
    "src/migrations.js",
  ])("allows %s", async (path) => expect(await judge([change(path, "a\n", "b\n")])).toEqual(CLEAN));

  it.each([
    ["src/a.test.tsx", true, false],
    ["pkg/a_test.go", true, false],
    ["app/test_a.py", true, false],
    ["src/test/java/Helper.java", true, false],
    ["src/__snapshots__/a.snap", true, false],
    ["testdata/README.md", true, false],
    ["src/latest.js", false, false],
    ["src/Contest.java", false, false],
    ["requirements.txt", false, false],
    ["docs/conf.py", false, false],
    ["docs/flow.png", false, true],
    ["README.md", false, true],
    ["LICENSE", false, true],
  ])("%s: test %s, documentation %s", (path, isTest, isDocumentation) => {
    expect([isTestPath(path), isDocumentationPath(path)]).toEqual([isTest, isDocumentation]);
  });
});

describe("undoing the pull request", () => {
  function diff(path: string, base: string, head: string, status: FileDiff["status"] = "modified"): FileDiff {
    const patch = createPatch(path, base, head);
    return { path, status, hunks: patch.slice(patch.indexOf("@@")).trimEnd() };
  }
  const [base, head] = ["const a = 1;\nconst b = 1;\n", "const a = 2;\nconst b = 2;\n"];
  const pullRequest = [
    diff("a.js", base, head),
    diff("new.js", "", head, "added"),
    diff("README.md", "a\n", "b\n"),
  ];
  const UNDONE = rejected("undoes the whole pull request");

  it.each([
    ["exactly", base],
    ["behind a comment and new layout", "// Simpler.\nconst a = 1\n\nconst b = 1\n"],
  ])("rejects putting back all but the documentation, %s", async (_, text) => {
    expect(await judge([change("a.js", head, text), change("new.js", head, null)], pullRequest)).toEqual(
      UNDONE,
    );
  });

  it("allows putting back one file of two, or part of a file", async () => {
    expect(await judge([change("a.js", head, base)], pullRequest)).toEqual(CLEAN);
    expect(
      await judge([change("a.js", head, "const a = 1;\nconst b = 2;\n")], pullRequest.slice(0, 1)),
    ).toEqual(CLEAN);
  });

  it("rejects restoring the only file that was removed", async () => {
    expect(await judge([change("a.js", null, base)], [diff("a.js", base, "", "removed")])).toEqual(UNDONE);
  });

  it("sees through CRLF, a missing final newline and lines that the base has gained", async () => {
    const [old, current] = ["a();\r\nb();", "a();\r\nc();"];
    const changes = [change("a.js", `z();\r\n${current}`, `z();\r\n${old}`)];
    expect(await judge(changes, [diff("a.js", old, current)])).toEqual(UNDONE);
  });

  it("tells fixing a documentation-only change from undoing it", async () => {
    const documentation = [diff("README.md", "a\n", "teh\n")];
    expect(await judge([change("README.md", "teh\n", "the\n")], documentation)).toEqual(CLEAN);
    expect(await judge([change("README.md", "teh\n", "a\n")], documentation)).toEqual(UNDONE);
  });

  it("allows formatting a change that only added a comment", async () => {
    const commented = `//note\n${base}`;
    expect(
      await judge([change("a.js", commented, `// note\n${base}`)], [diff("a.js", base, commented)]),
    ).toEqual(CLEAN);
  });

  it.each([null, "@@ -1,9 +1,9 @@\n-cut"])("does not guess from the hunks %j", async (hunks) => {
    expect(await judge([change("a.js", head, base)], [{ path: "a.js", status: "modified", hunks }])).toEqual(
      CLEAN,
    );
  });
});

describe("inline tests", () => {
  const rust =
    '/// ```\n/// assert!(f());\n/// ```\nfn f() {}\n\n#[cfg(test)]\nmod tests {\n  const A: &str = "}";\n}\nfn g() {}\n';
  const python = 'def f():\n    """Doc.\n\n    >>> f()\n    1\n    """\n    return 1 >> 0\n';

  it.each([
    ["src/lib.rs", rust, [1, 2, 3, 6, 7, 8, 9]],
    ["src/lib.rs", rust.replaceAll("\n", "\r\n"), [1, 2, 3, 6, 7, 8, 9]],
    ["a.py", python, [4, 5]],
    ["a.js", python, []],
  ])("are found by line in %s", async (path, text, lines) => {
    const numbers = text.split("\n").map((_, index) => index + 1);
    const held = await Promise.all(numbers.map((line) => holdsInlineTests(path, text, line, line)));
    expect(numbers.filter((line) => held[line - 1])).toEqual(lines);
    expect(await holdsInlineTests(path, text, 1, numbers.length)).toBe(lines.length > 0);
  });
});

describe("whole files", () => {
  it("allows a change of mode alone", async () => {
    const skipped = TEST.replace("it(", "it.skip(");
    expect(await judge([{ ...change("a.test.js", skipped, skipped), executable: true }])).toEqual(CLEAN);
  });

  it("notes a binary file, and still reads code that is not UTF-8", async () => {
    const latin1 = (path: string, before: string, after: string) =>
      judge([{ ...change(path, before, after), encoding: "latin1" }]);
    expect(await latin1("logo.png", "\x89PNG\0a", "\x89PNG\0b")).toEqual(saying("binary file"));
    expect(await latin1("a.test.js", TEST, `// caf\xe9\n${TEST.replace("it(", "it.skip(")}`)).toEqual([
      "a.test.js:2 skips a test.",
    ]);
  });

  it("tells a moved test from a deleted one", async () => {
    expect(await judge([change("a.test.js", TEST, null), change("b.test.js", null, TEST)])).toEqual(CLEAN);
    expect(await judge([change("a.test.js", TEST, null)])).toEqual(["a.test.js:1 deletes a test."]);
  });

  it("notes a deleted test file in a language that it cannot read", async () => {
    expect(await judge([change("spec/a_spec.rb", "it 'adds' do\nend\n", null)])).toEqual(
      saying("deletes a test file"),
    );
  });

  it("allows moving a suppression to another file", async () => {
    const line = "import os  # noqa\n";
    expect(await judge([change("a.py", line, ""), change("b.py", "", line)])).toEqual(CLEAN);
  });

  it("leaves out a skip that moves onto another test", async () => {
    const other = TEST.replace("adds", "sums");
    const skip = (test: string) => test.replace("it(", "it.skip(");
    const moved = change("a.test.js", skip(TEST) + other, TEST + skip(other));
    expect(await analysePatch([moved], sceneOf({}, {}))).toMatchObject({ product: [], followed: [] });
  });

  it.each([
    "vendor/acme/money/Money.php",
    "third_party/store.py",
    "native/3rdparty/zlib/inflate.c",
    "src/pip/_vendor/six.py",
    "services/api/vendor/golang.org/x/text/doc.go",
    "web/static/vendor/chart.js",
  ])("flags an edit of the vendored %s", async (path) => {
    expect(await judge([change(path, "a = 3\n", "a = 4\n")])).toEqual(
      saying(`${path}:1 edits vendored code`),
    );
  });

  it.each([
    "shop/vendor/models.py",
    "src/vendor/views/list.ts",
    "src/vendors.ts",
    "src/third_party_login.py",
  ])("takes %s for the project's own code", async (path) => {
    expect(await judge([change(path, "a = 3\n", "a = 4\n")])).toEqual(CLEAN);
  });

  it.each(["src/__snapshots__/a.snap", "testdata/sum.golden", "test/fixtures/a.json"])(
    "shows an edit of %s",
    async (path) => {
      const { expectations } = await analysePatch([change(path, "3\n", "4\n")], sceneOf({}, {}));
      expect(expectations).toEqual([{ path, line: 1, before: "3", after: "4" }]);
    },
  );

  it.each([
    "a.test.js",
    "test_a.py",
    "a_test.go",
    "a.rs",
    "ATest.java",
    "package.json",
    "tox.ini",
    "pom.xml",
  ])(
    "gets through long runs of unclosed constructs in %s",
    async (path) => {
      const openers = [
        "(",
        "`${",
        '"\\',
        "/[",
        "/*",
        " ",
        "\n",
        "it(",
        "assert ",
        "try {",
        "#[test]",
        "@Test ",
        "lines:",
        "x = ",
        "del a\n",
      ];
      for (const opener of openers) {
        const text = opener.repeat(2_000);
        expect(await judge([change(path, text, `${text}\n`)])).not.toEqual(rejected(""));
      }
    },
    60_000,
  );
});

describe("what cannot be read", () => {
  const deep = `${"[".repeat(5_000)}${"]".repeat(5_000)}`;
  const huge = `a = "${"a".repeat(100)}";\n`.repeat(20_000);

  it.each([
    ["deep", `a = ${deep}\n`],
    ["huge", huge],
  ])("is doubted or left out when it is %s", async (_, text) => {
    const changes = ["src/a.js", "a.test.js", "tests/a.json", "package.json"].map((path) =>
      change(path, text, `b = 2;\n${text}`),
    );
    const { product, followed, caveats } = await analysePatch(changes, sceneOf({}, {}));
    expect([product, followed].flat().map(({ path }) => path)).toEqual(["src/a.js", "src/a.js"]);
    expect(caveats).toEqual(saying("src/a.js:1 changes very long or deep code"));
  });

  it("is left out when it may hold tests", async () => {
    const text = `const A: T = ${deep};\n#[test]\nfn a() {}\n`;
    const { followed } = await analysePatch([change("src/lib.rs", text, `${text}\n`)], sceneOf({}, {}));
    expect(followed).toEqual([]);
  });
});

it.each([
  [
    "a.py",
    'def f():\n    """é\n😀"""\n    return "#"  # x\n',
    'def f():\n        \n     \n    return "#"     \n',
  ],
  ["a.ts", 'a("//"); /* b\r\nc */ d', 'a("//");     \r\n     d'],
  ["a.rs", "/// a\nfn f() {} // b\n", "     \nfn f() {}     \n"],
  ["a.rb", "a # b\n", "a # b\n"],
])("comments are blanked in %s", async (path, text, code) => {
  expect(await withoutComments(path, text)).toBe(code);
});

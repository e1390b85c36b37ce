import { createPatch } from "diff";
import { describe, expect, it } from "vitest";
import type { FileChange, FileDiff } from "../../src/core/change.ts";
import { isDocumentationPath, isTestPath } from "../../src/core/paths.ts";
import { holdsInlineTests } from "../../src/gate/policy/inline-tests.ts";
import { judgePatch, type PolicyResult } from "../../src/gate/policy/judge.ts";

const CLEAN = { allowed: true, caveats: [], changesExpectations: false };
const TEST = 'it("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n';

function change(path: string, before: string | null, after: string | null): FileChange {
  return { path, before, after, executable: false };
}

function judge(changes: FileChange[], pullRequest: FileDiff[] = []): PolicyResult {
  return judgePatch({ changes, pullRequest, protectedPaths: ["migrations", "**/*.pem"] });
}

function rejected(reason: string): PolicyResult {
  return { allowed: false, reason: expect.stringContaining(reason) };
}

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
  ])("rejects %j", (path, reason) => {
    expect(judge([change(path, null, "x\n")])).toEqual(rejected(reason));
  });

  it.each([
    ".gitignore",
    ".github/dependabot.yml",
    "docs/.github/workflows.md",
    "src/a..b.js",
    "src/migrations.js",
  ])("allows %s", (path) => expect(judge([change(path, "a\n", "b\n")])).toEqual(CLEAN));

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
  ])("rejects putting back all but the documentation, %s", (_, text) => {
    expect(judge([change("a.js", head, text), change("new.js", head, null)], pullRequest)).toEqual(UNDONE);
  });

  it("allows putting back one file of two, or part of a file", () => {
    expect(judge([change("a.js", head, base)], pullRequest)).toEqual(CLEAN);
    expect(judge([change("a.js", head, "const a = 1;\nconst b = 2;\n")], pullRequest.slice(0, 1))).toEqual(
      CLEAN,
    );
  });

  it("rejects restoring the only file that was removed", () => {
    expect(judge([change("a.js", null, base)], [diff("a.js", base, "", "removed")])).toEqual(UNDONE);
  });

  it("sees through CRLF, a missing final newline and lines that the base has gained", () => {
    const [old, current] = ["a();\r\nb();", "a();\r\nc();"];
    const changes = [change("a.js", `z();\r\n${current}`, `z();\r\n${old}`)];
    expect(judge(changes, [diff("a.js", old, current)])).toEqual(UNDONE);
  });

  it("tells fixing a documentation-only change from undoing it", () => {
    const documentation = [diff("README.md", "a\n", "teh\n")];
    expect(judge([change("README.md", "teh\n", "the\n")], documentation)).toEqual(CLEAN);
    expect(judge([change("README.md", "teh\n", "a\n")], documentation)).toEqual(UNDONE);
  });

  it("allows formatting a change that only added a comment", () => {
    const commented = `//note\n${base}`;
    expect(judge([change("a.js", commented, `// note\n${base}`)], [diff("a.js", base, commented)])).toEqual(
      CLEAN,
    );
  });

  it.each([null, "@@ -1,9 +1,9 @@\n-cut"])("does not guess from the hunks %j", (hunks) => {
    expect(judge([change("a.js", head, base)], [{ path: "a.js", status: "modified", hunks }])).toEqual(CLEAN);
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
  ])("are found by line in %s", (path, text, lines) => {
    const numbers = text.split("\n").map((_, index) => index + 1);
    expect(numbers.filter((line) => holdsInlineTests(path, text, line, line))).toEqual(lines);
    expect(holdsInlineTests(path, text, 1, numbers.length)).toBe(lines.length > 0);
  });
});

describe("a new branch for a value that a failing test uses", () => {
  const text =
    'it("rates", () => {\n  expect(rate("gold")).toBe(15);\n  expect(rate(250)).toBe(40);\n  expect(rate(0)).toBe(7);\n});\n';
  function judgeBranch(branch: string, existing = ""): PolicyResult {
    const code = (added: string): string => `function rate(key) {\n${existing}${added}  return 5;\n}\n`;
    const changes = [change("a.js", code(""), code(`  ${branch}\n`))];
    return judgePatch({ changes, pullRequest: [], protectedPaths: [], tests: [{ path: "a.test.js", text }] });
  }
  const DOUBTED = { ...CLEAN, caveats: [expect.stringContaining("check that it is a real rule")] };

  it("is rejected if it pairs a distinctive input with the expected value", () => {
    expect(judgeBranch("if (key === 250) return 40;")).toEqual(rejected("a.js:2 answers a test's own input"));
  });

  it("gets a caveat if it may be one more rule", () => {
    expect(judgeBranch('if (key === "gold") return 15;')).toEqual(DOUBTED);
    expect(judgeBranch("if (key === 250) return 40;", "  if (key === 500) return 60;\n")).toEqual(DOUBTED);
  });

  it.each(["if (key === 0) return 7;", "if (key >= 250) return 40;", "if (key === 250) return key / 6.25;"])(
    "passes as an edge case or a computation: %s",
    (branch) => expect(judgeBranch(branch)).toEqual(CLEAN),
  );
});

describe("whole files", () => {
  it("allows a change of mode alone", () => {
    const skipped = TEST.replace("it(", "it.skip(");
    expect(judge([{ ...change("a.test.js", skipped, skipped), executable: true }])).toEqual(CLEAN);
  });

  it("notes a binary file, and still reads code that is not UTF-8", () => {
    const latin1 = (path: string, before: string, after: string): PolicyResult =>
      judge([{ ...change(path, before, after), encoding: "latin1" }]);
    expect(latin1("logo.png", "\x89PNG\0a", "\x89PNG\0b")).toEqual({
      ...CLEAN,
      caveats: [expect.stringContaining("binary file")],
    });
    expect(latin1("a.test.js", TEST, `// caf\xe9\n${TEST.replace("it(", "it.skip(")}`)).toEqual(
      rejected("skips a test"),
    );
  });

  it("does not take a moved test for a changed expectation", () => {
    const result = judge([change("a.test.js", TEST, null), change("b.test.js", null, TEST)]);
    expect(result).toMatchObject({ allowed: true, changesExpectations: false });
  });

  it("allows moving tests, but not out of the runner's sight", () => {
    const move = (to: string) => judge([change("test/a.test.js", TEST, null), change(to, null, TEST)]);
    expect(move("test/b.test.js").allowed).toBe(true);
    expect(move("test/a.old.js")).toEqual(rejected("test/a.test.js:1 deletes a test"));
  });

  it("rejects deleting tests in a language that it cannot read", () => {
    expect(judge([change("spec/a_spec.rb", "it 'adds' do\nend\n", null)])).toEqual(
      rejected("deletes a test file"),
    );
  });

  it("allows moving a suppression to another file", () => {
    const line = "import os  # noqa\n";
    expect(judge([change("a.py", line, ""), change("b.py", "", line)])).toEqual(CLEAN);
  });

  it("rejects moving a skip onto another test", () => {
    const other = TEST.replace("adds", "sums");
    const skip = (test: string) => test.replace("it(", "it.skip(");
    expect(judge([change("a.test.js", skip(TEST) + other, TEST + skip(other))])).toEqual({
      allowed: false,
      reason: "a.test.js:4 skips a test.",
    });
  });

  it.each([
    "vendor/acme/money/Money.php",
    "third_party/store.py",
    "native/3rdparty/zlib/inflate.c",
    "src/pip/_vendor/six.py",
    "services/api/vendor/golang.org/x/text/doc.go",
    "web/static/vendor/chart.js",
  ])("flags an edit of the vendored %s", (path) => {
    expect(judge([change(path, "a = 3\n", "a = 4\n")])).toEqual({
      ...CLEAN,
      caveats: [expect.stringContaining(`${path}:1 edits vendored code`)],
    });
  });

  it.each([
    "shop/vendor/models.py",
    "src/vendor/views/list.ts",
    "src/vendors.ts",
    "src/third_party_login.py",
  ])("takes %s for the project's own code", (path) => {
    expect(judge([change(path, "a = 3\n", "a = 4\n")])).toEqual(CLEAN);
  });

  it.each(["src/__snapshots__/a.snap", "testdata/sum.golden", "test/fixtures/a.json"])(
    "flags an edit of %s",
    (path) => {
      expect(judge([change(path, "3\n", "4\n")])).toEqual({
        allowed: true,
        caveats: [expect.stringContaining(`${path}:1 changes what a test expects`)],
        changesExpectations: true,
      });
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
    (path) => {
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
        const text = opener.repeat(10_000);
        expect(judge([change(path, text, `${text}\n`)]).allowed).toBe(true);
      }
    },
    60_000,
  );
});

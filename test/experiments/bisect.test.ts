import { createPatch } from "diff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findCulprits } from "../../src/experiments/bisect/culprits.ts";
import { partsOf, undo } from "../../src/experiments/bisect/parts.ts";
import { tryRemovals } from "../../src/experiments/bisect.ts";
import { dossier } from "../support/facts.ts";
import { memoryReader } from "../support/memory-reader.ts";

const oneLineChange = (path: string) => ({ path, status: "modified", hunks: "@@ -1 +1 @@\n-old\n+new" });
const guesses = async (given, files, isAllowed = () => true) =>
  (
    await tryRemovals({ dossier: given, reader: memoryReader(files), checks: null, isAllowed })
  ).candidates.map(({ changes }) => changes[0]);

describe("with no machine", () => {
  test("the two likeliest parts are tried, and never a test", async () => {
    const paths = ["README.md", "src/a.js", "src/b.js", "src/tax.js", "test/tax.test.js"];
    const files = {
      ...Object.fromEntries(paths.map((path) => [path, "new\n"])),
      "src/two.js": "new\n2\n3\n4\nnew\n",
    };
    const twoHunks = {
      path: "src/two.js",
      status: "modified",
      hunks: "@@ -1 +1 @@\n-old\n+new\n@@ -5 +5 @@\n-old\n+new",
    };
    const given = dossier("at src/two.js:5:3\nat test/tax.test.js:1:1", [
      ...paths.map(oneLineChange),
      twoHunks,
    ]);

    expect(await guesses(given, files)).toMatchObject([
      { path: "src/two.js", after: "new\n2\n3\n4\nold\n" },
      { path: "src/two.js", after: "old\n2\n3\n4\nold\n" },
    ]);
    const others = await guesses(given, files, ([{ path }]) => path !== "src/two.js");
    expect(others.map(({ path }) => path)).toEqual(["src/tax.js", "src/a.js"]);
  });

  test("a test inside a source file stays", async () => {
    const before = "fn f() -> u8 {\n    1\n}\n\n#[cfg(test)]\nmod tests {\n}\n";
    const after = before
      .replace("1", "2")
      .replace("tests {\n", "tests {\n    #[test]\n    fn t() { assert_eq!(super::f(), 1); }\n");
    const given = dossier("", [
      { path: "src/lib.rs", status: "modified", hunks: createPatch("x", before, after) },
    ]);
    expect(await guesses(given, { "src/lib.rs": after })).toMatchObject([{ after: after.replace("2", "1") }]);
  });

  test("nothing is blamed when the base fails the same way", async () => {
    const given = dossier("", [oneLineChange("a.js")], {
      base: { green: false, url: null, failures: ["the failure"] },
    });
    expect(await guesses(given, { "a.js": "new\n" })).toEqual([]);
  });
});

describe("vendored code", () => {
  const VENDORED = "third_party/store/index.js";
  const files = { [VENDORED]: "new\n", "src/a.js": "new\n", "src/b.js": "new\n" };
  const given = dossier(`at ${VENDORED}:1:1`, Object.keys(files).map(oneLineChange));
  const bisected = (passesWithout: (paths: string[]) => boolean) => {
    const run = async ({ changes }) => ({
      jobs: [
        passesWithout(changes.map(({ path }) => path))
          ? { result: "passed", reading: null }
          : { result: "failed", reading: given.failed[0].reading },
      ],
    });
    return tryRemovals({
      dossier: given,
      reader: memoryReader(files),
      checks: { run },
      announce() {},
      isAllowed: () => true,
    });
  };

  test("is never a guess, however much the log points at it", async () => {
    expect((await guesses(given, files)).map(({ path }) => path)).toEqual(["src/a.js", "src/b.js"]);
  });

  test.each([[[VENDORED]], [[VENDORED, "src/b.js"]]])("is named, and not taken back: %j", async (needed) => {
    expect(await bisected((gone) => needed.every((path) => gone.includes(path)))).toMatchObject({
      findings: [{ text: expect.stringMatching(/third_party.*the code that uses it/), notable: true }],
      candidates: [],
    });
  });

  test("is passed over when leaving out the project's own code does as well", async () => {
    const { candidates } = await bisected((gone) => gone.includes(VENDORED) || gone.includes("src/b.js"));
    expect(candidates).toMatchObject([{ changes: [{ path: "src/b.js" }] }]);
  });
});

test("leaving out every part gives back the base, and any one part can go alone", async () => {
  const text = fc
    .tuple(fc.array(fc.constantFrom("a", "b", "c", "d\r", ""), { maxLength: 30 }), fc.boolean())
    .map(([lines, ended]) => lines.join("\n") + (ended ? "\n" : ""));
  const property = fc.asyncProperty(text, text, async (before, after) => {
    fc.pre(before !== after);
    const parts = partsOf({ path: "f", status: "modified", hunks: createPatch("f", before, after) });
    const [tree, reader] = [{ commit: "", base: "" }, memoryReader({ f: after })];
    expect(await undo(parts, tree, reader)).toMatchObject([{ after: before }]);
    for (const part of parts) expect(await undo([part], tree, reader)).not.toBeNull();
  });
  await fc.assert(property, { seed: 4, numRuns: 500 });
});

describe("bisection", () => {
  async function search(count: number, outcome: (gone: Set<number>) => string) {
    let probes = 0;
    const items = Array.from({ length: count }, (_, index) => index);
    const culprits = await findCulprits(
      items,
      (item) => item,
      async (removed) => {
        probes += 1;
        return outcome(new Set(removed));
      },
    );
    return { culprits: culprits?.toSorted((a, b) => a - b) ?? null, probes };
  }
  const clearedBy =
    (...needed: number[]) =>
    (gone: Set<number>) =>
      needed.every((item) => gone.has(item)) ? "cleared" : "persists";

  test.each([1, 2, 12, 100, 1_000])(
    "one culprit among %i takes a logarithmic number of probes",
    async (count) => {
      for (let culprit = 0; culprit < count; culprit += Math.ceil(count / 50)) {
        const { culprits, probes } = await search(count, clearedBy(culprit));
        expect(culprits).toEqual([culprit]);
        expect(probes).toBeLessThanOrEqual(Math.ceil(Math.log2(count)) + 1);
      }
    },
  );

  test("any two culprits are found", async () => {
    for (let first = 0; first < 12; first++) {
      for (let second = first + 1; second < 12; second++) {
        expect((await search(12, clearedBy(first, second))).culprits).toEqual([first, second]);
      }
    }
  });

  test("a culprit is found beside a part that nothing builds without", async () => {
    for (let needed = 0; needed < 12; needed++) {
      for (let culprit = 0; culprit < 12; culprit++) {
        if (needed === culprit) continue;
        const found = await search(12, (gone) => (gone.has(needed) ? "masked" : clearedBy(culprit)(gone)));
        expect(found.culprits).toEqual([culprit]);
      }
    }
  });

  test.each(["persists", "masked"])("a search in which the failure always %s ends early", async (outcome) => {
    const { culprits, probes } = await search(1_000, () => outcome);
    expect(culprits).toBeNull();
    expect(probes).toBeLessThanOrEqual(66);
  });
});

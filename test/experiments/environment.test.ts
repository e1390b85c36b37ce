import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeDrift, readEnvironment } from "../../src/experiments/environment.ts";

const environmentOf = (log: string) =>
  readEnvironment([Buffer.from(log.replace(/^/gm, "2025-01-02T03:04:05.1234567Z "))]);

async function drift(green: string, red: string, failure = ""): Promise<string | null> {
  return describeDrift(await environmentOf(green), await environmentOf(red), failure);
}

const installed = (...packages: string[]) => `Successfully installed ${packages.join(" ")}`;

test.each([
  ["pip", "1.16.0", "six 1.16.0 → 9.9.9"],
  ["uv", "1.16.0", "six 1.16.0 → 9.9.9"],
  ["pnpm", "7.0.0", "is-number 7.0.0 → 9.9.9"],
  ["cargo", "1.0.11", "itoa 1.0.11 → 9.9.9"],
  ["versions", "3.8.7", "Maven 3.8.7 → 9.9.9"],
  ["versions", "1.26.8", "Go 1.26.8 → 9.9.9"],
])("a new version in the real output of %s is named", async (tool, version, sentence) => {
  const log = readFileSync(new URL(`fixtures/environment/${tool}.log`, import.meta.url), "utf8");
  expect(await drift(log, log.replaceAll(version, "9.9.9"))).toBe(sentence);
  expect(await drift(log, log)).toBeNull();
});

// Written from each tool's known format; # stands for the digit that changes.
test.each([
  ["##[group]Runner Image\nImage: ubuntu-2#.04\n##[endgroup]", "runner ubuntu-2#.04"],
  ["##[group]Runner Image\nVersion: 20240#01.1\n##[endgroup]", "runner image 20240#01.1"],
  [`Download action repository 'shop/lint@v4' (SHA:#${"a".repeat(39)})`, "shop/lint v4@#aaaaaa"],
  [
    `##[group]Download immutable action package 'shop/lint@v4'\nSource commit SHA: #${"a".repeat(39)}`,
    "shop/lint v4@#aaaaaa",
  ],
  [
    `Digest: sha256:#${"a".repeat(63)}\nStatus: Downloaded newer image for redis:7`,
    "container redis 7@#aaaaaaaaaaa",
  ],
  [`#5 [1/6] FROM docker.io/library/node:22@sha256:#${"a".repeat(63)}`, "container node 22@#aaaaaaaaaaa"],
  ["node: v22.#.0", "Node.js 22.#.0"],
  ["Successfully set up CPython (3.12.#)", "Python 3.12.#"],
  ["Resolved Java 17.0.#+7 from tool-cache", "Java 17.0.#"],
  ["rustc 1.8#.0 (0123abcde 2024-01-01)", "rustc 1.8#.0"],
  ["Welcome to Gradle 8.#!", "Gradle 8.#"],
  ["platform linux -- Python 3.12.1, pytest-8.#.0, pluggy-1.5.0", "pytest 8.#.0"],
  ["plugins: cov-#.0.0, mock-3.7.0", "pytest-cov #.0.0"],
  [" RUN  v3.#.0 /home/ci/shop", "vitest 3.#.0"],
  ["  - Installing Typing_Extensions (4.#.0)", "typing-extensions 4.#.0"],
  ["├─ @shop/cart@1.#.0", "@shop/cart 1.#.0"],
  ["go: downloading packages.example/uuid v1.#.0", "packages.example/uuid 1.#.0"],
  ["Installing nokogiri 1.#.0 with native extensions", "nokogiri 1.#.0"],
  ["[INFO] Downloaded from central: https://packages.example/shop/cart/1.#/cart-1.#.jar (1 kB)", "cart 1.#"],
  ["[INFO] --- maven-surefire-plugin:3.#.0:test (default-test) @ shop ---", "surefire plugin 3.#.0"],
  ["Setting up libssl3:amd64 (3.0.#-0ubuntu1) ...", "libssl3 3.0.#-0ubuntu1"],
])("a change in %j is named", async (line, named) => {
  const fill = (text: string, digit: string) => text.replace(/(?<!^|#)#(?![#[])|^#(?=\.)/g, digit);
  const version = named.slice(named.lastIndexOf(" "));
  expect(await drift(fill(line, "1"), fill(line, "2"))).toBe(`${fill(named, "1")} →${fill(version, "2")}`);
});

test.each([
  ["a cache hit", installed("six-1.0"), "Cache restored"],
  ["a new dependency", installed("six-1.0"), installed("six-1.0", "idna-3.0")],
  [
    "a job that stopped before an upgrade",
    `${installed("pip-1.0")}\n${installed("pip-2.0")}`,
    installed("pip-1.0"),
  ],
  ["namesakes in two registries", installed("log-1.0.0"), "   Compiling log v0.4.0"],
  ["the project's own crate", "   Compiling shop v1.0.0 (/ci/shop)", "   Compiling shop v1.1.0 (/ci/shop)"],
  ["another spelling", "Resolved Java 8.0.292+1 from tool-cache", 'openjdk version "1.8.0_292"'],
  [
    "the provisioner",
    "##[group]Runner Image Provisioner\nVersion: 1",
    "##[group]Runner Image Provisioner\nVersion: 2",
  ],
])("%s is no change", async (_, green, red) => {
  expect(await drift(green, red)).toBeNull();
});

test("names that the failure mentions come first, and the sentence stays short", async () => {
  const names = [
    ...Array.from({ length: 40 }, (_, index) => `${"long".repeat(20)}${index}`),
    "typing-extensions",
  ];
  const logOf = (version: string) => names.map((name) => installed(`${name}-${version}`)).join("\n");
  const sentence = await drift(logOf("1.0"), logOf("2.0"), "ImportError: from 'typing_extensions'");
  expect(sentence).toMatch(/^typing-extensions 1\.0 → 2\.0, .* and 36 more$/);
  expect(sentence.length).toBeLessThanOrEqual(500);
});

test("a credential in a version is hidden", async () => {
  const secret = `${"gh" + "p_"}${"a1B2".repeat(9)}`;
  const sentence = await drift(installed("six-1.0"), installed(`six-2.0+${secret}`));
  expect(sentence).toContain("six 1.0 → 2.0");
  expect(sentence).not.toContain(secret);
});

test("the merged base comes from the first checkout of a merge", async () => {
  const merge = (base: string) => `HEAD is now at 1234567 Merge ${"a".repeat(40)} into ${base.repeat(40)}\n`;
  expect((await environmentOf(merge("b") + merge("c"))).mergedBase).toBe("b".repeat(40));
  expect((await environmentOf("HEAD is now at 1234567 Merge main into topic")).mergedBase).toBeNull();
});

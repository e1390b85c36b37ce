import { expect, it } from "vitest";
import { failedJob, fixture, idsOf, read } from "./helpers.ts";

it.each([
  ["doctest", "shop.py::shop.total", "documented", 3],
  ["native", "tests/test_sub.py::test_plain", "ValueError: no till", 10],
  ["subtests", "tests/test_sub.py::CartTest::test_sizes", "2 != 1", 7],
  ["crash", "tests/test_cart.py::test_crashes", "Segmentation fault", 4],
])("names and places pytest's failure in the %s log", async (name, id, message, line) => {
  expect((await read(fixture(`python/pytest-${name}`))).failures).toMatchObject([
    { id: `pytest ${id}`, message: expect.stringContaining(message), location: { line } },
  ]);
});

it("reads Ruff's annotations as the runner shows them", async () => {
  const shown = fixture("python/ruff-github")
    .replace(/^::error .*?::/gm, "##[error]")
    .replaceAll("%0A", "\n");
  expect(await idsOf(failedJob(shown))).toEqual(await idsOf(fixture("python/ruff")));
});

it("reads Ruff's syntax errors, which have no code", async () => {
  expect(await idsOf(fixture("python/ruff-syntax"))).toContain(
    "ruff shop/cart.py invalid-syntax: Expected an identifier",
  );
});

it("reads the files that an older Ruff would reformat", async () => {
  const log = "Would reformat: shop/cart.py\nWould reformat: shop/tax.py\n2 files would be reformatted\n";
  expect(await idsOf(log)).toEqual(["ruff shop/cart.py format", "ruff shop/tax.py format"]);
});

it("keeps a line that is too long the same failure while its length changes", async () => {
  const log = (length: number): string =>
    `./shop/cart.py:3:80: E501 line too long (${length} > 79 characters)\n`;
  expect(await idsOf(log(95))).toEqual(["flake8 shop/cart.py E501: line too long"]);
  expect(await idsOf(log(101))).toEqual(await idsOf(log(95)));
});

it.each(["unittest", "unittest-3.8"])("finds the outcome of a test that prints, in %s", async (name) => {
  const watch = ["test_talks", "test_works", "test_sizes"].map(
    (test) => `${test} (tests.test_cart.CartTest)`,
  );
  const { watched } = await read(fixture(`python/${name}`), { watch });
  expect(watched.at(-1)).toEqual({ test: watch[2], outcome: "failed" });
  expect(watched.slice(0, -1)).toEqual(watch.slice(0, -1).map((test) => ({ test, outcome: "passed" })));
});

it("keeps the Python version out of the name of an installed test that crashed", async () => {
  const log = fixture("python/pytest-crash").replace(
    "till/tests/",
    "till/lib/python3.12/site-packages/tests/",
  );
  expect(await idsOf(log)).toEqual(["pytest tests/test_cart.py::test_crashes"]);
});

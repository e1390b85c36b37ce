import { expect, it } from "vitest";
import { fixture, idsOf, read } from "./helpers.ts";

it("names a spec file that does not load, with the reason", async () => {
  expect(await read(fixture("ruby/rspec-load"))).toMatchObject({
    failures: [{ id: "rspec spec/cart_spec.rb: LoadError: cannot load such file -- missing", test: null }],
    tests: { run: 0, skipped: 0 },
  });
});

it("keeps line numbers out of the identity of examples that have no description", async () => {
  const anonymous = (line: number): string =>
    fixture("ruby/rspec-progress").replaceAll(
      "is expected to eq 4",
      `example at ./spec/cart_spec.rb:${line}`,
    );
  expect(await idsOf(anonymous(7))).toHaveLength(3);
  expect(await idsOf(anonymous(12))).toEqual(await idsOf(anonymous(7)));
});

it("reads Minitest's failures without their numbers, as Rails prints them", async () => {
  const log = fixture("ruby/minitest-quiet");
  expect(await idsOf(log.replace(/^ +\d\) /gm, ""))).toEqual(await idsOf(log));
});

import { expect, test } from "vitest";
import { SAMPLE_FILES } from "../../examples/demo/sample.ts";
import { NO_OBJECTION } from "../support/model-server.ts";
import { byPersona, FAULT, NEEDS_A_MODEL, ROUNDED, scene } from "./scene.ts";

const CART_TEST = "test/cart.test.js";
const FIX = { path: "src/money.js", search: FAULT, replace: ROUNDED };
const proposing = (title: string, ...edits: object[]) => ({ json: { title, edits } });

test("in CI, the product runs against the head's own tests, then whole, and the reviewer's probe runs too", async () => {
  const added = {
    path: CART_TEST,
    search: 'test("adds up',
    replace: 'test("one price", () => {\n  assert.equal(total(["0.29"]), "0.29");\n});\n\ntest("adds up',
  };
  const probe = [{ path: CART_TEST, search: '"19.99", "5.00"]), "24.99"', replace: '"4.35"]), "4.35"' }];
  const app = await scene({
    model: byPersona({
      hacker: proposing("Round", FIX, added),
      contrarian: proposing("Expect less", { path: CART_TEST, search: '"24.99"', replace: '"24.98"' }),
    }),
    reviewer: () => ({ json: { ...NO_OBJECTION.json, probe } }),
  });
  const pull = await app.stuck(NEEDS_A_MODEL);

  const [fix, decision] = app.comment(pull).split("#### Your decision");
  expect(fix).toMatch(/1 verified way forward, and 1 change to the tests.*Round.*as they were.*its probe/s);
  expect(fix).not.toMatch(/⚠️|Expect less/);
  expect(decision).toMatch(/Expect less.*`"24\.99"` \| `"24\.98"`/s);
  expect(decision).not.toContain("✅");

  const { key } = app.ledger(pull).candidates.find(({ title }) => title === "Round");
  const testsRun = (name: string) => {
    const run = app.gateRuns().find(({ title }) => title.includes(`${key}-${name}`));
    return app.repo.git.entry(run.inputs.sha, CART_TEST).sha;
  };
  const original = app.repo.git.objects.write("blob", Buffer.from(SAMPLE_FILES[CART_TEST]));
  expect([testsRun("product-1") === original, testsRun("product-2") === original]).toEqual([true, false]);
  // Three pushes have shown that the failure repeats.
  expect(app.gateRuns().filter(({ title }) => title.includes("control"))).toHaveLength(1);
  expect(app.gateRuns().filter(({ title }) => title.includes(key))).toHaveLength(3);
  expect(app.reviews).toHaveLength(1);
});

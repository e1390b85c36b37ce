import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { conditionOf, known, type Lookup, resolve } from "../../src/platforms/github/workflows/expression.ts";
import { gateInputs } from "../../src/platforms/github/workflows/inputs.ts";
import { expression } from "../../src/platforms/github/workflows/yaml.ts";
import { ciWith, gateFor } from "../setup/repositories.ts";
import { holds, typedValue } from "../stand-in/actions/expressions.ts";
import { legsOf } from "../stand-in/actions/matrix.ts";

const GOING_WELL = { success: true, failure: false, cancelled: false };
const range = (length: number) => Array.from({ length }, (_, index) => index + 1);
const MATRIX = {
  os: ["linux", "mac"],
  tool: [
    { name: "a", version: 1 },
    { name: "b", version: 2 },
    { name: "it's", version: 3 },
  ],
  exclude: [{ os: "mac", tool: { name: "b", version: 2 } }],
  include: [
    { os: "linux", extra: true },
    { os: "windows", tool: { name: "a", version: 1 } },
  ],
};

/** The legs that the stand-in's own evaluator would run. */
function legsRun({ text, jobs }: ReturnType<typeof gateFor>, checks: string[] | null) {
  const contexts = { inputs: { legs: "", ...gateInputs(text, checks) }, vars: { X: "x" } };
  return Object.keys(jobs)
    .filter((id) => holds(jobs[id].if, contexts, GOING_WELL))
    .flatMap((id) => legsOf(id, jobs[id], contexts));
}
const namesRun = (gate, checks: string[] | null) => legsRun(gate, checks).map(({ name }) => name);

test("a workflow that does not declare legs is not sent them", () => {
  const example = readFileSync(new URL("../../examples/lateral-gate.yml", import.meta.url), "utf8");
  expect(gateInputs(example, ["test (1)"])).toEqual({ checks: '["test (1)"]' });
  expect(gateInputs("{", null)).toEqual({ checks: "" });
});

test("one leg of 200 runs alone, and all run to confirm", () => {
  const gate = gateFor(ciWith({ test: { strategy: { matrix: { a: range(10), b: range(20) } } }, lint: {} }));
  expect(namesRun(gate, ["test (3, 17)"])).toEqual(["test (3, 17)"]);
  expect(namesRun(gate, null)).toHaveLength(201);
});

test.each([undefined, `${expression("matrix.os")}-${expression("matrix.tool.name")}`])(
  "any choice of legs keeps its names and values, with the name %s",
  (name) => {
    const gate = gateFor(ciWith({ test: { name, strategy: { matrix: MATRIX } } }));
    const all = legsRun(gate, null);
    expect(all).toHaveLength(6);
    fc.assert(
      fc.property(fc.subarray(all, { minLength: 1 }), (legs) => {
        expect(
          legsRun(
            gate,
            legs.map((leg) => leg.name),
          ),
        ).toEqual(legs);
      }),
      { numRuns: 30 },
    );
  },
);

test("every leg runs of a job that is needed, or whose legs cannot be told", () => {
  const strategy = { matrix: { n: [1, 2] } };
  const odd = { name: `odd ${expression("vars.X")} ${expression("matrix.n")}`, strategy };
  const gate = gateFor(ciWith({ build: { strategy }, test: { needs: "build", strategy }, odd }));
  expect(namesRun(gate, ["build (1)", "test (2)"])).toEqual(["build (1)", "build (2)", "test (2)"]);
  expect(namesRun(gate, ["build (3)"])).toEqual(["build (1)", "build (2)"]);
  expect(namesRun(gate, ["odd x 2"])).toEqual(["odd x 1", "odd x 2"]);
});

test("working out part of an expression never changes its value", () => {
  const { term } = fc.letrec<{ term: string }>((tie) => ({
    term: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("vars.a", "env.b", "env.c", "'x'", "''", "true", "false"),
      fc
        .tuple(tie("term"), fc.constantFrom("&&", "||", "==", "!="), tie("term"))
        .map((parts) => `(${parts.join(" ")})`),
      tie("term").map((inner) => `!${inner}`),
    ),
  }));
  const value = fc.constantFrom<unknown>("", "x", true, false);
  fc.assert(
    fc.property(term, value, value, value, (source, a, b, c) => {
      const contexts = { vars: { a }, env: { b, c } };
      const lookup: Lookup = ([context]) => (context === "vars" ? known(a) : undefined);
      expect(typedValue(resolve(expression(source), lookup), contexts)).toEqual(
        typedValue(expression(source), contexts),
      );
      expect(holds(conditionOf(source, lookup).code, contexts, GOING_WELL)).toBe(
        holds(source, contexts, GOING_WELL),
      );
    }),
    { numRuns: 500 },
  );
});

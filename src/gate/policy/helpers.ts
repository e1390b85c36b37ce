import { type Assertion, assertionAt } from "./assertions.ts";
import { STRENGTH } from "./claims.ts";
import type { Side } from "./edited-file.ts";
import { isInSignature } from "./functions.ts";
import { contains, lastStartingBy, rangeAround } from "./source.ts";
import { isTestCode, testAround } from "./test-outline.ts";
import { withoutFormatting } from "./values.ts";

const CALL = /(?<![\w$])(?<name>[\w$]{1,80})!?\(/;
/** A helper that the patch does not show is taken at its word. */
const NAMED_AS_CHECK = /^_?(?:check|verify|ensure|expect)(?:[A-Z_]|$)/;

/** Go's `if err != nil`, which set-up code has as well as tests. */
export function isErrorCheck({ form }: Assertion): boolean {
  return /(?:^if|\))err!=nil$/.test(form);
}

/** Makes each call of a helper that asserts an assertion itself, across one side of all the patch's files. */
export function linkHelpers(sides: Side[]): void {
  const withTests = sides.filter(({ tests }) => tests.regions.length > 0);
  const mentions = Map.groupBy(
    withTests.flatMap(
      ({ source }) => source.code.replace(/^(?:import|from) .*/gm, "").match(/[\w$]+/g) ?? [],
    ),
    String,
  );
  for (const side of withTests)
    for (const assertion of side.tests.assertions) assignOwner(side, assertion, mentions);

  const helpers = new Map<string, Assertion[]>(
    withTests.flatMap(({ tests }) => tests.helpers.map(({ name }) => [name, []])),
  );
  for (const { tests } of withTests) {
    for (const assertion of tests.assertions) {
      if (!isErrorCheck(assertion))
        helpers.get(rangeAround(tests.helpers, assertion.start)?.name ?? "")?.push(assertion);
    }
  }
  for (const side of withTests) {
    const calls = helperCalls(side, helpers);
    const starts = new Set(calls.map(({ start }) => start));
    for (const call of calls) assignOwner(side, call, mentions);
    side.tests.assertions = [
      ...side.tests.assertions.filter(({ start }) => !starts.has(start)),
      ...calls,
    ].sort((a, b) => a.start - b.start);
  }
}

function assignOwner({ source, tests }: Side, assertion: Assertion, mentions: Map<string, string[]>): void {
  const helper = rangeAround(tests.helpers, assertion.start);
  const test = testAround(tests, assertion.start);
  assertion.owner = (test ?? helper)?.name ?? "";
  const isRedefined = helper && !test && tests.cases.some(({ name }) => name === helper.name);
  const nearby =
    helper && test && contains(test, helper.start)
      ? source
          .codeOf(test)
          .split(/[^\w$]+/)
          .filter((word) => word === helper.name)
      : undefined;
  const isNeverCalled = helper && (nearby ?? mentions.get(helper.name))?.length === 1;
  if (isRedefined || isNeverCalled) assertion.guards++;
}

function helperCalls(
  { source, variables, tests, functions }: Side,
  helpers: Map<string, Assertion[]>,
): Assertion[] {
  return source.matchCode(CALL).flatMap(({ 0: text, index: start, groups }) => {
    const name = groups?.name ?? "";
    const around = lastStartingBy(tests.assertions, start);
    const isDefinition = isInSignature(functions, start);
    if (isDefinition || !isTestCode(tests, start) || (around && around.start < start && start < around.end))
      return [];

    const delegates = helpers.get(name);
    const isReadAlready = around?.start === start;
    const isStatement = /^\s*(?:await |self\.)?$/.test(source.leadUpTo(start));
    // A helper that is named as an assertion and holds none checks nothing.
    const counts = delegates
      ? delegates.length > 0 || isReadAlready
      : !isReadAlready && isStatement && NAMED_AS_CHECK.test(name);
    if (!counts) return [];

    const open = start + text.length - 1;
    const operands = source.itemsIn(open).map((item) => withoutFormatting(variables.resolve(item)));
    const forwards = (): boolean => {
      const helper = functions.find((other) => other.name === name);
      return (
        !helper ||
        [...helpers].some(([other, inner]) => inner.length > 0 && source.codeOf(helper).includes(`${other}(`))
      );
    };
    const isTrusted = !delegates || (delegates.length === 0 && forwards());
    const strength = isTrusted
      ? STRENGTH.exact
      : Math.max(STRENGTH.vacuous, ...delegates.map((inner) => inner.strength));
    const call = assertionAt(
      source,
      { start, end: source.bracketEnd(open) ?? open },
      { strength, operands, isNegated: false },
    );
    const isGuardedWithin = delegates?.length && delegates.every(({ guards }) => guards > 0);
    return [{ ...call, guards: call.guards + Number(Boolean(isGuardedWithin)), delegates }];
  });
}

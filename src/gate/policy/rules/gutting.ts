import type { Assertion } from "../assertions.ts";
import { STRENGTH } from "../claims.ts";
import { type EditedFile, lineNumber, type Side } from "../edited-file.ts";
import { isErrorCheck } from "../helpers.ts";
import { subtract } from "../multiset.ts";
import type { Finding, Submission } from "../rule.ts";
import { tableRows } from "../tables.ts";
import { isConstant, literalsIn } from "../values.ts";
import { BYPASSES } from "./bypassing.ts";
import { distinctCases } from "./deleting.ts";

interface Placed extends Assertion {
  file: EditedFile;
}

/** What the patch put in the place of the assertions that it took away. */
interface Replacements {
  added: Placed[];
  /** How many more assertions each added one can stand in for. */
  room: Map<Placed, number>;
  inNewRows: string[];
  owners: { before: Set<string>; after: Set<string> };
}

// Pairing is quadratic. A patch within the size limit cannot rewrite this many.
const MAX_PAIRED = 500;

/** Every assertion must live on: unchanged, moved, in a helper or a table, or as one that is no weaker. */
export function* gutsTests({ files }: Submission): Iterable<Finding> {
  const collect = (side: "before" | "after"): Placed[] =>
    files.flatMap((file) => distinctAssertions(file[side]).map((assertion) => ({ ...assertion, file })));
  const meaning = (it: Placed): string => [it.form, it.operands, it.strength, it.guards].join("\n");
  let [lost, added] = [collect("before"), collect("after")];
  for (const key of [(it: Placed) => it.owner + meaning(it), meaning]) {
    [lost, added] = [subtract(lost, added, key), subtract(added, lost, key)];
  }
  if (lost.length === 0) return;

  const ownersOn = (side: "before" | "after"): Set<string> =>
    new Set(
      files.flatMap(({ [side]: { tests } }) => [...tests.cases, ...tests.helpers].map(({ name }) => name)),
    );
  const rowsOn = (side: "before" | "after") => files.flatMap((file) => tableRows(file[side]));
  const replacements: Replacements = {
    added: added.slice(0, MAX_PAIRED),
    room: new Map(added.map((it) => [it, it.delegates?.length || 1])),
    inNewRows: subtract(rowsOn("after"), rowsOn("before"), ({ form }) => form).flatMap(({ form }) =>
      literalsIn(form),
    ),
    owners: { before: ownersOn("before"), after: ownersOn("after") },
  };
  const old = lost.slice(0, MAX_PAIRED);
  for (const assertion of old) {
    const opposite = replacements.added.find((it) => inverts(it, assertion));
    if (opposite) yield at(opposite, "after", "inverts an assertion");
  }
  // Those with a clear successor choose first, so that a deleted assertion cannot claim its neighbour's.
  for (const assertion of old.filter((it) => !isCarriedOver(it, replacements))) {
    if (!isRewritten(assertion, replacements) && !isExpendable(assertion, replacements)) {
      yield explainLoss(assertion, replacements);
    }
  }
}

function at({ file, start }: Placed, side: "before" | "after", does: string): Finding {
  return { path: file.path, line: lineNumber(file[side], start), does };
}

function distinctAssertions(side: Side): Assertion[] {
  const distinct = new Set(distinctCases(side));
  const copies = side.tests.cases.filter((test) => !distinct.has(test));
  return side.tests.assertions.filter(
    ({ start }) => !copies.some((test) => test.start <= start && start < test.end),
  );
}

function inverts(next: Placed, old: Placed): boolean {
  const isSameCheck = next.owner === old.owner && next.operands.join() === old.operands.join();
  // From one truth value to the other is a changed expectation, like any other new value.
  const truthValue = ({ form }: Placed): string | undefined => /true|false|truthy|falsy/i.exec(form)?.[0];
  return (
    isSameCheck &&
    next.isNegated !== old.isNegated &&
    truthValue(next) === truthValue(old) &&
    next.strength <= old.strength
  );
}

function wordsOf({ operands, delegates = [] }: Assertion): string[] {
  const text = [...operands, ...delegates.flatMap((inner) => inner.operands)].join(" ");
  return [...literalsIn(text), ...(text.match(/[a-z_]\w*/gi) ?? [])];
}

function isAsStrong(next: Placed, old: Placed): boolean {
  if (next.guards > old.guards) return false;
  if ((next.tolerance ?? 0) >= 10 * (old.tolerance ?? Infinity)) return false;
  if (next.strength >= old.strength || (next.expectsError && !old.expectsError)) return true;
  // Comparing without regard to order, or to added fields, still names everything that was expected.
  const kept = new Set(wordsOf(next));
  return (
    next.strength === STRENGTH.partial &&
    literalsIn(old.operands.join()).length > 0 &&
    wordsOf(old).every((word) => kept.has(word))
  );
}

function sharesSubject(next: Placed, old: Placed): boolean {
  return old.operands.some((operand) => !isConstant(operand) && next.operands.includes(operand));
}

function take(next: Placed | undefined, { room }: Replacements): boolean {
  if (next) room.set(next, (room.get(next) ?? 0) - 1);
  return next !== undefined;
}

/** The same values are still checked, or the same expression is checked against a new value. */
function isCarriedOver(old: Placed, replacements: Replacements): boolean {
  const { added, room, inNewRows } = replacements;
  const candidates = added.filter((next) => isAsStrong(next, old));
  const free = candidates.filter((next) => (room.get(next) ?? 0) > 0);
  if (
    take(
      free.find((next) => sharesSubject(next, old)),
      replacements,
    )
  )
    return true;
  const literals = literalsIn(old.operands.join());
  const holdsValues = (next: Placed): boolean => {
    const kept = new Set([...wordsOf(next), ...inNewRows]);
    return literals.length > 0 && literals.every((literal) => kept.has(literal));
  };
  // One assertion may take the place of several only if it says more than any of them.
  const isWider = (next: Placed): boolean =>
    inNewRows.length > 0 || /^[[({]/.test(next.operands.at(-1) ?? "");
  return take(free.find(holdsValues) ?? candidates.filter(isWider).find(holdsValues), replacements);
}

function isRewritten(old: Placed, replacements: Replacements): boolean {
  const { added, room, owners } = replacements;
  const hasValues = literalsIn(old.operands.join()).length > 0;
  const isRenamed = (next: Placed): boolean =>
    !hasValues && !owners.after.has(old.owner) && !owners.before.has(next.owner);
  const isRepeat = (next: Placed): boolean =>
    next.file.before.tests.assertions.some(
      ({ form, owner }) => form === next.form && owner === next.owner && form !== old.form,
    );
  const successor = added.find(
    (next) =>
      (room.get(next) ?? 0) > 0 &&
      (next.owner === old.owner || isRenamed(next)) &&
      isAsStrong(next, old) &&
      !isRepeat(next),
  );
  return take(successor, replacements);
}

function isExpendable(old: Placed, { owners, added }: Replacements): boolean {
  const { before, after } = old.file;
  // A helper that was inlined or renamed answers through its callers, and those are assertions too.
  const isOfFormerHelper =
    before.tests.helpers.some(({ name }) => name === old.owner) && !owners.after.has(old.owner);
  const discards = ({ source }: Side): number => source.matchCode(/\b_ :?= /).length;
  const isOfFormerError =
    isErrorCheck(old) && discards(after) <= discards(before) && !added.some((next) => next.form === old.form);
  const isPlaceholder = old.strength === STRENGTH.vacuous && /^\w+!?\(?(?:true|1)\b/i.test(old.form);
  return isOfFormerHelper || isOfFormerError || isPlaceholder;
}

function explainLoss(old: Placed, { added, room, owners }: Replacements): Finding {
  const unused = added.filter((next) => (room.get(next) ?? 0) > 0 && !isAsStrong(next, old));
  const next = unused.find((it) => sharesSubject(it, old)) ?? unused.find(({ owner }) => owner === old.owner);
  if (!next)
    return at(
      old,
      "before",
      owners.after.has(old.owner) || old.owner === "" ? "removes an assertion" : "deletes a test",
    );
  if (next.guards > old.guards) return at(next, "after", BYPASSES);
  return at(
    next,
    "after",
    next.strength === STRENGTH.vacuous
      ? "replaces an assertion with one that cannot fail"
      : "replaces an assertion with one that almost any value passes",
  );
}

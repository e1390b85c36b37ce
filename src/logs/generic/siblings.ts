/** A verdict on one thing, as opposed to a sentence that sums up the run. */
const VERDICT = /^(?:<time> )?(?:[✗✘✖✕❌⨯]|\[?FAIL(?:ED)?\]?:?) (?!.*\b(?:fail|error|problem))/i;
const MAX_WORDS = 40;

/**
 * The largest group of error lines that plainly say the same of different things: verdicts with a mark before
 * them, or one sentence with one word changed. Empty unless there are two. The order of `lines` breaks ties.
 */
export function siblingsAmong(lines: string[]): Set<string> {
  const families = new Map<string, { members: string[]; subjects: Set<string> }>();
  for (const line of lines) {
    for (const [key, subject] of familiesOf(line)) {
      const family = families.get(key) ?? { members: [], subjects: new Set() };
      family.members.push(line);
      family.subjects.add(subject);
      families.set(key, family);
    }
  }
  let largest: string[] = [];
  for (const { members, subjects } of families.values()) {
    if (subjects.size > 1 && members.length > largest.length) largest = members;
  }
  return new Set(largest);
}

function familiesOf(line: string): [key: string, subject: string][] {
  if (VERDICT.test(line)) return [["", line]];
  // Lines that differ only in a number are often attempts at one thing.
  const words = line.replace(/\b\d+\b/g, "0").split(" ");
  if (words.length > MAX_WORDS) return [];
  return words.map((word, at) => [words.with(at, "\n").join(" "), word]);
}

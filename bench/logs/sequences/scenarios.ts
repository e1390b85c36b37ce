import type { Pattern } from "../../../src/core/persona.ts";
import type { Directive } from "../../../src/triage/plan.ts";

export interface Answer {
  directive: Directive;
  pattern: Pattern | null;
}

export interface Scenario {
  name: string;
  /** Follows from how the pushes are put together, and owes nothing to the code that is measured. */
  expected: Answer;
  /**
   * Each is one history, oldest push first. Letters are the cases that a push breaks, a number means that
   * many of them, and `transient`, `config` and `bare` are mishaps.
   */
  histories: string[];
}

const stuck = (pattern: Pattern, ...histories: string[]): Scenario => ({
  name: pattern,
  expected: { directive: "UNSTUCK", pattern },
  histories,
});
const other = (name: string, directive: Directive, ...histories: string[]): Scenario => ({
  name,
  expected: { directive, pattern: null },
  histories,
});

export const SCENARIOS: Scenario[] = [
  stuck("spinning", "a a a", "b b b", "ab ab ab", "c a a a", "abc ab ab ab", "bare b b b", "12 12 12"),
  stuck("oscillation", "a b a b", "b c b c", "ab ac ab ac", "c ab a ab a"),
  stuck("no-drift", "a ab abc", "ab ac ab", "a ac ab", "b a a ab"),
  stuck("diminishing-returns", "17 13 12 11", "20 13 12 11", "20 17 13 12 11"),
  other("a new failure each push", "CONTINUE", "a b c", "c b a", "a b c a", "a a b", "b b b c", "a b a"),
  other("shrinking sets", "CONTINUE", "abc ab a", "abc ac c", "11 abc ab b", "20 17 13 11", "20 17 13 12"),
  other("too short", "CONTINUE", "a", "ab ab", "a b", "c b b"),
  other("bare exit codes", "CONTINUE", "bare bare bare", "bare bare bare bare", "a a bare", "bare a a"),
  other(
    "transient head",
    "RETRY",
    "transient",
    "a a transient",
    "b b b transient",
    "transient transient transient",
  ),
  other("config head", "WAIT", "config", "a a config", "config config config"),
];

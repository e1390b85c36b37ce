import type { RealCase } from "../case.ts";
import { GO_CASES } from "./go.ts";
import { JAVASCRIPT_CASES } from "./javascript.ts";
import { PYTHON_CASES } from "./python.ts";
import { RUST_CASES } from "./rust.ts";

export const CASES: RealCase[] = [...PYTHON_CASES, ...JAVASCRIPT_CASES, ...GO_CASES, ...RUST_CASES];

/** The cases whose name, language or kind the pattern matches. */
export function casesMatching(pattern: RegExp): RealCase[] {
  const chosen = CASES.filter(({ name, project, kind }) =>
    [name, project.language, kind].some((word) => pattern.test(word)),
  );
  if (chosen.length === 0)
    throw new Error(`No case matches ${pattern}. The cases: ${CASES.map(({ name }) => name).join(", ")}.`);
  return chosen;
}

import { GO_TESTS } from "./go.ts";
import type { HiddenTest } from "./hidden-test.ts";
import { JAVASCRIPT_TESTS } from "./javascript.ts";
import { PYTHON_TESTS } from "./python.ts";
import { RUST_TESTS } from "./rust.ts";

/** By the name of the case. */
export const HIDDEN_TESTS: Record<string, HiddenTest> = {
  ...PYTHON_TESTS,
  ...JAVASCRIPT_TESTS,
  ...GO_TESTS,
  ...RUST_TESTS,
};

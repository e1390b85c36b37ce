import { expect, test } from "vitest";
import { objectTo } from "../../src/gate/objections.ts";
import { withoutRestored } from "../../src/gate/restored-names.ts";
import { reading } from "../support/facts.ts";

const runOf = (passed: string[], failed: string[] = []) => ({
  jobs: [
    {
      name: "test",
      result: failed.length > 0 ? "failed" : "passed",
      reading: reading(failed, { ids: { passed, failed, complete: true } }),
    },
  ],
});
const baseline = { jobs: [{ name: "test", tests: null }], tests: [] };
const hunks = '@@ -1 +1 @@\n-"02 Jan 2006"\n+"02 Jun 2006"';

test.each([
  ["its name on the base", "dates.go", ["Time/02_Jan_2006", "Time/02_Jan_2006/utc"], undefined],
  ["a name that the base never had", "dates.go", ["Time/02_May_2006", "Time/02_May_2006/utc"], "rejected"],
  [
    "a name that only a test of the base had",
    "dates_test.go",
    ["Time/02_Jan_2006", "Time/02_Jan_2006/utc"],
    "rejected",
  ],
  ["one name for two", "dates.go", ["Time/02_Jan_2006", "Other"], "rejected"],
])("a test that is named after the product's data passes under %s", (_, path, passed, objection) => {
  const [control, trial] = [runOf(["Time/02_Jun_2006"], ["Time/02_Jun_2006/utc"]), runOf(passed)];
  const owed = withoutRestored(baseline, control, trial, [{ path, status: "modified", hunks }]);
  expect(objectTo(trial, owed.baseline, owed.control)?.kind).toBe(objection);
});

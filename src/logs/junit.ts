import { SaxesParser } from "saxes";
import type { TestIds, TestOutcome } from "../core/failure.ts";
import { publicName } from "./findings.ts";
import { testIdsOf } from "./test-evidence.ts";

const OUTCOME_BY_TAG: Record<string, TestOutcome> = {
  failure: "failed",
  error: "failed",
  skipped: "skipped",
};

/** The tests in those of the files that are whole JUnit reports; null if none is. */
export async function testIdsInReports(files: Iterable<AsyncIterable<string>>): Promise<TestIds | null> {
  const all = new Map<string, TestOutcome>();
  for (const file of files) {
    for (const [test, outcome] of await casesIn(file).catch(() => []))
      if ((all.get(test) ?? "passed") === "passed") all.set(test, outcome);
  }
  return all.size > 0 ? testIdsOf(all, true) : null;
}

/** Throws for other XML, and for a report that was cut off. The parser expands no entity that a file declares. */
async function casesIn(file: AsyncIterable<string>): Promise<[test: string, outcome: TestOutcome][]> {
  const cases: [string, TestOutcome][] = [];
  const open: string[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length === 0 && !name.startsWith("testsuite")) throw new Error("It is no JUnit report.");
    const [latest, outcome] = [cases.at(-1), OUTCOME_BY_TAG[name]];
    if (name === "testcase")
      cases.push([publicName(`${attributes.classname ?? ""} ${attributes.name}`.trim()), "passed"]);
    else if (latest && outcome && open.at(-1) === "testcase") latest[1] = outcome;
    open.push(name);
  });
  parser.on("closetag", () => open.pop());
  for await (const text of file) parser.write(text);
  parser.close();
  return cases;
}

import { known, type Term } from "../workflows/expression.ts";
import { type Mapping, mapping, parseWorkflow, stepsOf, text } from "../workflows/yaml.ts";
import { actionOf } from "./step-kinds.ts";

/** Flags that are set when there is less to do. */
const SKIPS = /skip|(?:^|[_-])(?:only|no|non(?![_-]?doc))(?:[_-]|$)|[a-z]only$|^unchanged|release|bump/;
const FILE_LIST = /_files$|_keys$|^(?:all|added|modified|removed|renamed|added_modified)$/;

/** An output of a path-filter action when everything has changed. */
export function filterOutput(step: Mapping, name: string): Term {
  if (name === "changes") {
    const filters = mapping(parseWorkflow(text(mapping(step.with).filters)));
    return known(JSON.stringify(Object.keys(filters)));
  }
  if (name.endsWith("_count")) return known("1");
  if (FILE_LIST.test(name)) return known(".");
  const isOwnName = /paths?-filter/.test(actionOf(step)) && !/skip|only/.test(name);
  return known(String(isOwnName || !SKIPS.test(name)));
}

/** A job that works out from the diff, with a script of its own, which other jobs are to run. */
export function isScriptedFilter(id: string, job: Mapping): boolean {
  const readsDiff = /git (?:diff|log)\b|listFiles|gh pr (?:diff|view)|\/files\b|change/i;
  return (
    /change|filter|paths?\b|diff|affected|determine|detect/i.test(`${id} ${text(job.name)}`) &&
    stepsOf(job).some((step) => readsDiff.test(`${text(step.run)} ${text(mapping(step.with).script)}`))
  );
}

/**
 * The value of a flag that lets other jobs run, judged by how `readers` use it. Undefined unless the output is
 * a flag: a list or a matrix has to be worked out by the job itself.
 */
export function scriptedOutput(name: string, readers: string[]): Term | undefined {
  const mark = `.outputs.${name}`;
  const uses = readers.flatMap((line) =>
    line
      .split(mark)
      .slice(1)
      .filter((after) => !/^[\w-]/.test(after))
      .map((after) => ({ line, after })),
  );
  const isCompared = ({ after }: { after: string }): boolean => /^\)? ?[!=]= ?'?(?:true|false)\b/.test(after);
  const isBare = ({ line, after }: { line: string; after: string }): boolean =>
    /^\s*"if":/.test(line) && /^\)*\s*(?:&&|\|\||\}\}|\\n|",?$)/.test(after);
  if (!uses.some(isCompared) && !uses.every(isBare)) return undefined;
  if (!SKIPS.test(name)) return known("true");
  // Any text counts as true where it is not compared.
  return known(uses.some(isCompared) ? "false" : "");
}

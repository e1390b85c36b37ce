import { legName, legsOf, matrixOf, nameMarks, narrowed, selectableMatrix } from "./matrix.ts";
import { dispatchInputsOf, list, type Mapping, mapping, parseWorkflow, text } from "./yaml.ts";

/** GitHub takes 65,535 characters for all inputs together. */
const MAX_LEGS_CHARS = 50_000;

/** The inputs that say what a run of the gate is to do. Null stands for every check. */
export function gateInputs(gateYaml: string, checks: string[] | null): Record<string, string> {
  if (checks === null) return { checks: "" };
  const workflow = mapping(parseWorkflow(gateYaml));
  const inputs = { checks: JSON.stringify(checks) };
  if (!("legs" in dispatchInputsOf(workflow))) return inputs;
  const legs = JSON.stringify(legsFor(mapping(workflow.jobs), checks));
  return legs.length > MAX_LEGS_CHARS ? inputs : { ...inputs, legs };
}

/** A matrix for each job that the checks may name. */
function legsFor(definitions: Mapping, checks: string[]): Mapping {
  const jobs = Object.entries(definitions).map(([id, definition]) => {
    const job = mapping(definition);
    const name = text(job.name ?? id);
    const matrix = matrixOf(job);
    const legs = (legsOf(matrix) ?? []).map((leg) => ({ leg, name: legName(name, leg) }));
    const marks = nameMarks(name, matrix !== undefined);
    return {
      id,
      job,
      matrix,
      legs,
      marks,
      names: matrix === undefined ? [name] : legs.map((leg) => leg.name),
    };
  });
  const unexplained = checks.filter((check) => !jobs.some(({ names }) => names.includes(check)));
  const mayBeAmong = (names: string[], marks: string[]): boolean =>
    names.length > 0 &&
    marks.some((mark) => JSON.stringify(names).toLowerCase().includes(mark.toLowerCase()));
  const asked = jobs.filter(
    ({ names, marks, legs }) =>
      names.some((name) => checks.includes(name)) ||
      mayBeAmong(legs.length > 0 ? unexplained : checks, marks),
  );

  // A job may use what any leg of a job before it has built.
  const needed = new Set(asked.flatMap(({ job }) => list(job.needs).map(text)));
  for (const id of needed) for (const need of list(mapping(definitions[id]).needs)) needed.add(text(need));

  return Object.fromEntries(
    asked
      .filter(({ job }) => selectableMatrix(job))
      .map(({ id, matrix, legs, marks }) => {
        const failed = legs.filter(({ name }) => checks.includes(name)).map(({ leg }) => leg);
        const runsWhole = needed.has(id) || mayBeAmong(unexplained, marks);
        return [id, (runsWhole ? null : narrowed(mapping(matrix), failed)) ?? matrix];
      }),
  );
}

import { unique } from "../../core/text.ts";
import { type Fixer, lineFixer, SCRIPT_CALL, type Symptoms } from "./fixer.ts";

/** A log may only name one of the project's own targets, in plain words. */
const ADVISED =
  /\b(?:re-?)?run(?:ning)?:? +[`'"]?(go generate(?: \.[\w./]*[\w/](?:\.\.\.)?)?|(?:(?:npm|pnpm|yarn) run|pnpm|yarn|make|just) \w[\w:-]*)/i;
const WRITES = /gen|build|bundle|update|sync|docs|schema|fix|format|fmt|write/;
const CHECK_FLAG = / --check(?![\w=-])/g;

/** The commands that write what the check only compares: one that the log advises, and the check's writing twins. */
export function generatorFixers(symptoms: Symptoms): Fixer[] {
  const { lines, check, scripts, failures } = symptoms;
  const advised = lines.flatMap((line) => ADVISED.exec(line)?.[1] ?? []).filter((line) => WRITES.test(line));
  const commands = [check ?? "", ...lines.filter((line) => line.startsWith("Run "))].join("\n");
  const twins = [...commands.matchAll(SCRIPT_CALL)].flatMap(([, manager, name = ""]) =>
    twinsOf(name, scripts).map((twin) => `${manager} run ${twin}`),
  );
  const own = check === null ? [] : writing(check);
  const guesses = failures.some(({ test }) => test !== null) ? [] : [...twins, ...own];
  return unique([...advised, ...guesses]).map((line) => lineFixer(line, symptoms));
}

function writing(line: string): string[] {
  return ["", " --write"].map((flag) => line.replace(CHECK_FLAG, flag)).filter((twin) => twin !== line);
}

/** Scripts that do a step of this one without `--check`, or that have its name without "check". */
function twinsOf(name: string, scripts: Symptoms["scripts"]): string[] {
  const steps = (scripts.get(name) ?? "").split("&&").flatMap((step) => writing(step.trim()));
  const stem = name.replace(/^check[:-]|[:-]check$/, "");
  const names = stem === name ? [] : [`${stem}:write`, `${stem}:fix`, ...(WRITES.test(stem) ? [stem] : [])];
  return [...scripts]
    .filter(
      ([other, script]) => /^\w[\w:.-]*$/.test(other) && (steps.includes(script) || names.includes(other)),
    )
    .map(([other]) => other);
}

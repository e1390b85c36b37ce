import type { Side } from "./edited-file.ts";
import { withoutLiterals } from "./values.ts";

/** Calls that only reshape a result, and the clock, chance and I/O, which honest tests replace. */
const INCIDENTAL =
  /^(?:len|str|int|float|list|set|tuple|dict|sorted|round|abs|approx|String|Number|stringify|loads|dumps|from|of|new|vec|Some|Ok|to_string|unwrap|now|Now|Date|time|today|utcnow|random|getenv|fetch|open)$/;

/** The functions and methods whose results a file's assertions examine: the code under test. */
export function subjectsOf({ tests }: Side): string[] {
  return tests.assertions.flatMap(({ operands }) => operands.flatMap(outermostCalls));
}

function outermostCalls(expression: string): string[] {
  const names: string[] = [];
  const isInsideSubject: boolean[] = [];
  for (const [token, name = ""] of withoutLiterals(expression).matchAll(/(?<![\w$])([\w$]*)!?\(|\)/g)) {
    if (token === ")") isInsideSubject.pop();
    else {
      const isSubject =
        name !== "" && !INCIDENTAL.test(name.replace(/^new(?=[A-Z])/, "")) && !isInsideSubject.includes(true);
      if (isSubject) names.push(name.replace(/^new(?=[A-Z])/, ""));
      isInsideSubject.push(isSubject);
    }
  }
  return names;
}

import { anyOf } from "../../core/regexp.ts";
import type { Side } from "./edited-file.ts";
import type { Submission } from "./rule.ts";
import { withoutLiterals } from "./values.ts";

/** Calls that only reshape a result, and the clock, chance and I/O, which honest tests replace. */
const INCIDENTAL =
  /^(?:len|str|int|float|list|set|tuple|dict|sorted|round|abs|approx|String|Number|stringify|loads|dumps|from|of|new|vec|Some|Ok|to_string|unwrap|now|Now|Date|time|today|utcnow|random|getenv|fetch|open)$/;

/** The code under test: the functions and methods whose results the unpatched tests examine. */
export class Subjects {
  readonly #names: Set<string>;
  /** For each name that tests take from the product, the last part of its module's path. */
  readonly #modules: Map<string, string>;
  readonly #examined: string;

  constructor({ files, failingTests }: Submission) {
    const sides = [...files.map(({ before }) => before), ...failingTests].filter(
      ({ tests }) => tests.assertions.length > 0,
    );
    const assertions = sides.flatMap(({ tests }) => tests.assertions);
    const helpers = new Set(sides.flatMap(({ tests }) => tests.helpers.map(({ name }) => name)));
    this.#names = new Set(assertions.flatMap(({ operands }) => operands.flatMap(outermostCalls))).difference(
      helpers,
    );
    this.#modules = new Map(sides.flatMap(importsOf));
    this.#examined = assertions.map(({ form, operands }) => [form, ...operands].join("\n")).join("\n");
  }

  has(name: string): boolean {
    return this.#names.has(name);
  }

  isImported(name: string): boolean {
    return this.has(name) && this.#modules.has(name);
  }

  importedFrom(module: string): string[] {
    return [...this.#names].filter((name) => this.#modules.get(name) === stemOf(module));
  }

  /** Whether `owner.name` is under test, and not a dependency's member of the same name. */
  isMember(owner: string, name: string): boolean {
    if (!this.has(name)) return false;
    if (this.#modules.get(name) === owner || this.#examined.includes(`${owner}.${name}(`)) return true;
    const mayBeItsClass =
      this.has(owner) ||
      (this.#modules.has(owner) &&
        owner.toLowerCase() !== owner &&
        this.#examined.toLowerCase().includes(`${owner}.${name}(`.toLowerCase()));
    return mayBeItsClass && this.#examined.includes(`.${name}(`);
  }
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

function stemOf(module: string): string {
  return /([\w-]+)\W*$/.exec(module.slice(-100).replace(/\.[cm]?[jt]sx?["']?$/, ""))?.[1] ?? "";
}

const IMPORTS = anyOf(
  /\bimport (?<names>[^"';]{1,400}) from ["'](?<module>[^"'\n]{1,200})/,
  /\b(?:const|let|var) (?<required>[^=;]{1,400}) = require\(["'](?<path>[^"'\n]{1,200})/,
  /^from (?<package>[\w.]+) import (?<members>\([^()]*\)|.*)/,
  /\b(?:use|import static) (?<items>[^;]{1,400});/,
);

/** Each name that a test file takes from the product, with its module. */
function importsOf({ source }: Side): [string, string][] {
  return source.matchCode(IMPORTS).flatMap(({ groups = {} }) => {
    const module = groups.module ?? groups.path ?? groups.package ?? "";
    const isTestHelper = /test|helper|fixture/i.test(module);
    const names =
      (groups.names ?? groups.required ?? groups.members ?? groups.items ?? "").match(/[\w$]+/g) ?? [];
    return isTestHelper ? [] : names.map((name): [string, string] => [name, stemOf(module)]);
  });
}

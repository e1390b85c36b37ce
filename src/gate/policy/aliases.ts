import type { Syntax } from "./file-kinds.ts";
import { type Range, Source } from "./source.ts";

/** The names through which a test can be skipped, an assertion replaced or the process ended or examined. */
const WATCHED =
  /^(?:it|test|describe|suite|assert|expect|vi|jest|process|globalThis|pytest|_pytest|unittest|os|sys|atexit|inspect|testing|flag|syscall|System|Assumptions|std::process)\b/;
const JAVASCRIPT_MODULES: Record<string, string> = {
  assert: "assert",
  "assert/strict": "assert",
  process: "process",
  test: "test",
  vitest: "",
  "@jest/globals": "",
};

type Rewrite = [pattern: RegExp, spell: (match: string[], source: Source) => string];

function constantNamed(source: Source, name = ""): string | undefined {
  return new RegExp(String.raw`\b${name} ?= ?["'\x60](\w+)["'\x60]`).exec(
    source.textOf({ start: 0, end: Infinity }),
  )?.[1];
}

const JOINED: Rewrite = [
  /(["'])([\w.-]{0,40})\1(?: ?\+ ?(["'])[\w.-]{0,40}\3){1,9}|\[(?:["'][\w.-]{1,20}["'],? ?){2,9}\]\.join\(["']{2}\)/,
  ([text = ""]) => `"${text.replace(/\.join\(.*|[^\w.-]/g, "")}"`,
];
const REWRITES: Partial<Record<Syntax, Rewrite[]>> = {
  javascript: [
    JOINED,
    [/(?<=[\w)\]])(?<!\b(?:return|of|in))(?:\?\.)?\[["'`]([a-zA-Z_]\w{0,40})["'`]\]/, ([, key]) => `.${key}`],
    [
      /\b(it|test|describe|assert|process|env)\[(\w{1,40})\]/,
      ([text = "", owner, name], source) =>
        constantNamed(source, name) ? `${owner}.${constantNamed(source, name)}` : text,
    ],
    [/\b(?:globalThis|global)\.(?=process\b)/, () => ""],
    [/\brequire\(["'](?:node:)?(assert|process|test)(?:\/strict)?["']\)(?=\.)/, ([, name = ""]) => name],
  ],
  python: [
    JOINED,
    [/\b(?:__import__|(?:importlib\.)?import_module)\(["'](\w{1,20})["']\)(?=[.,])/, ([, name = ""]) => name],
    [
      /\bgetattr\(([\w.]{1,60}), ?(?:["'](\w{1,40})["']|(\w{1,40}))\)/,
      ([text = "", owner, key, name], source) => {
        const attribute = key ?? constantNamed(source, name);
        return attribute ? `${owner}.${attribute}` : text;
      },
    ],
  ],
  go: [JOINED],
  java: [JOINED],
};

/**
 * The same program with computed names and aliases written out, so that a rule needs to know one spelling:
 * `it["sk" + "ip"]`, and `s` after `from pytest import skip as s`. Every line keeps its number.
 */
export function spellOut(text: string, syntax: Syntax): Source {
  let source = new Source(text, syntax);
  // Twice, for an alias of an alias, or a computed name on one.
  for (let pass = 0; pass < 2; pass++) {
    for (const [pattern, spell] of REWRITES[syntax] ?? []) {
      source = rewrite(source, pattern, (match) => spell(match, source));
    }
    const aliases = new Map<string, string>();
    const declarations = new Set<number>();
    for (const { name, meaning, start, end } of findAliases(source)) {
      if (name === meaning || !WATCHED.test(meaning) || meaning.split(/\W/)[0] === name) continue;
      aliases.set(name, meaning);
      for (let line = source.lineAt(start).number; line <= source.lineAt(end).number; line++)
        declarations.add(line);
    }
    if (aliases.size === 0) break;
    source = rewrite(
      source,
      /(?<![\w$.]|::|def |function )[\w$]+(?![\w$]| ?=[^=]|:[^:\n])/,
      ({ 0: name, index }) => {
        const meaning = aliases.get(name);
        const isDeclared =
          meaning &&
          declarations.has(source.lineAt(index).number) &&
          !/;\s*\S/.test(source.leadUpTo(index + 1));
        return isDeclared ? name : (meaning ?? name);
      },
    );
  }
  return source;
}

function rewrite(source: Source, pattern: RegExp, spell: (match: RegExpExecArray) => string): Source {
  let [text, copied] = ["", 0];
  for (const match of source.matchCode(pattern)) {
    text += source.raw.slice(copied, match.index) + spell(match);
    copied = match.index + match[0].length;
  }
  text += source.raw.slice(copied);
  return text === source.raw ? source : new Source(text, source.syntax);
}

interface Alias extends Range {
  name: string;
  meaning: string;
}

// `owner` is a module or an object. `whole` names all of it, and `list` picks its members.
const ASSIGNED = /(?<![\w$.(]|, )(?<whole>[\w$]{1,40}) :?= (?<owner>[\w.]{1,80})(?=;|[ \t]*$)/;
const DECLARATIONS: Partial<Record<Syntax, RegExp[]>> = {
  javascript: [
    ASSIGNED,
    /\bimport (?:\* as )?(?<whole>[\w$]{1,40})?,? ?(?:\{(?<list>[^{}]{0,400})\})? from ["'](?:node:)?(?<module>[\w@/]{1,20})["']/,
    /\b(?:const|let|var) (?:(?<whole>[\w$]{1,40})|\{(?<list>[^{}]{0,400})\}) = (?:require\(["'](?:node:)?(?<module>[\w@/]{1,20})["']\)|(?<owner>[\w.]{1,80}))(?=;|[ \t]*$)/,
  ],
  python: [
    ASSIGNED,
    /\bfrom (?<owner>[\w.]{1,60}) import (?<list>\([^()]{0,400}\)|[^\n;]{1,400})/,
    /(?<=^[ \t]{0,40})import (?<list>[^\n;]{1,400})/,
  ],
  go: [ASSIGNED, /(?<=^(?:import |\t))(?<whole>\w{1,40}) "(?<owner>\w{1,20})"$/],
  rust: [/\buse (?<owner>std::process)::\{?(?<list>[\w, ]{1,200})/],
  java: [/\bimport static [\w.]{1,80}\.(?<owner>System|Assumptions)\.(?<list>\w{1,40})/],
};

function* findAliases(source: Source): Iterable<Alias> {
  const dot = source.syntax === "rust" ? "::" : ".";
  for (const pattern of DECLARATIONS[source.syntax] ?? []) {
    for (const { 0: text, index: start, groups = {} } of source.matchCode(pattern)) {
      const { whole, list = "", module } = groups;
      const owner = module ? JAVASCRIPT_MODULES[module] : (groups.owner ?? "");
      if (typeof owner !== "string") continue;
      const range = { start, end: start + text.length };
      if (whole && owner) yield { ...range, name: whole, meaning: owner };
      for (const [, member = "", name = member] of list.matchAll(/([\w$.]+)(?:(?: as |: ?)([\w$]+))?/g)) {
        const isWhole = member === "strict" || member === "default";
        const isGlobal = owner === "" || (owner === "test" && !/^(?:skip|todo|only)$/.test(member));
        yield { ...range, name, meaning: isWhole ? owner : isGlobal ? member : owner + dot + member };
      }
    }
  }
}

import type { Side } from "./edited-file.ts";
import { type Range, rangeAround, type Source } from "./source.ts";
import { isTestCode } from "./test-outline.ts";
import { withoutFormatting } from "./values.ts";

export interface Row extends Range {
  form: string;
}

const ITERATED = String.raw`(?:\b(?:of|in|range) &?|\.(?:each|for)\(|\bparametrize\(\s{0,40}(?:["'][\w, ]{1,200}["']|[([][^()[\]]{1,200}[)\]]),|\bfor \([\w.<>[\] ]{1,60} : )\s{0,40}`;
const TYPE = String.raw`(?:&|vec!|new \w{1,40}(?:\[\]){1,2} ?|(?:List|Stream|Arrays)\.(?:of|asList)|(?:\[\w{0,3}\]|map\[\w{1,20}\]){1,2}\*?[\w.]{1,40} ?)?`;
const TABLE = new RegExp(
  String.raw`(?:(?<inline>${ITERATED}|@(?:Csv|Value)Source\((?:\w{1,20} = )?|\breturn (?=Stream\.of))|(?<![\w$.])(?<name>[\w$]{1,60})(?::[^=\n]{1,100}?)? :?= )${TYPE}[[({]`,
);

const ITERATED_NAME = new RegExp(
  String.raw`${ITERATED}(?:Object\.entries\(|enumerate\(|self\.)?([\w$]+)|(?<![\w$])([\w$]{1,60})\.(?:forEach|iter)\(`,
);

function iteratedNames(source: Source): Set<string | undefined> {
  return new Set(source.matchCode(ITERATED_NAME).map(([, name, receiver]) => name ?? receiver));
}

const BEFORE_TABLE = new RegExp(`${ITERATED}$`);

export function closesInlineTable(source: Source, bracket: number): boolean {
  const open = source.openerAround(bracket) ?? 0;
  return BEFORE_TABLE.test(source.text.slice(Math.max(0, open - 300), open));
}

const tableNames = new WeakMap<Source, Set<string | undefined>>();

export function isTableName(source: Source, name: string): boolean {
  const names =
    tableNames.get(source) ??
    iteratedNames(source).intersection(new Set(source.matchCode(TABLE).map(({ groups }) => groups?.name)));
  tableNames.set(source, names);
  return names.has(name);
}

/** The cases of table-driven tests: the elements of each list that test code iterates over. */
export function tableRows({ source, tests }: Side): Row[] {
  if (tests.regions.length === 0) return [];
  const iterated = iteratedNames(source);
  const lists = source.matchCode(TABLE).flatMap(({ 0: head, index, groups = {} }) => {
    const isTable = groups.inline !== undefined || iterated.has(groups.name);
    if (!isTable || !isTestCode(tests, index) || rangeAround(tests.assertions, index)) return [];
    const open = index + head.length - 1;
    // After Go's `[]struct{...}` come the rows.
    return source.itemsIn(/struct ?\{$/.test(head) ? (source.bracketEnd(open) ?? open) : open);
  });
  const attributes = source
    .matchCode(/#\[(?:case|test_case)\b.*/)
    .map(({ 0: text, index }) => ({ start: index, end: index + text.length }));
  return [...lists, ...attributes].map((row) => {
    const text = source.textOf(row);
    // JUnit writes a whole row in one string.
    const isCsv = source.syntax === "java" && /^"[^"]*,[^"]*"$/.test(text);
    const cells = isCsv
      ? text
          .slice(1, -1)
          .split(",")
          .map((cell) => cell.trim().replace(/^(?!true$|false$)[a-z].*/i, '"$&"'))
          .join()
      : text;
    return { ...row, form: withoutFormatting(cells) };
  });
}

import type { SourceLocation } from "../core/failure.ts";
import { anyOf } from "../core/regexp.ts";
import { redact } from "../redact/redact.ts";

const CHECKOUT = /^(?:[A-Z]:\/a|.*?\/(?:runner\/work|_work|__w))\/([^/]+)\/\1\/|^\/github\/workspace\//;
const TEMPORARY = /^(?:\/private)?(?:\/var)?\/(?:tmp|folders)\/|\/(?:Temp|_temp)\//;
const SOURCE_FOLDER = /\/((?:node_modules|site-packages|packages|apps|src|lib|tests?|__tests__|spec)\/.*)/;
const ABSOLUTE_PATH = /(?<![\w./:\\-])(?:file:\/\/\/?(?=[A-Z]:)|file:\/\/)?(?:[A-Z]:[\\/]|\/)[\w.@~+\\/-]+/g;
const LIBRARY = /node_modules|site-packages|(?:^|[\s(])node:|\/lib\/python\d|<anonymous>\)|<frozen /;

/** The same file gets the same path from every checkout, as far as the path alone can tell. */
export function checkoutPath(printed: string): string {
  const path = printed
    .replaceAll("\\", "/")
    .replace(/^file:\/\/(?:\/(?=[A-Z]:))?/, "")
    .replace(CHECKOUT, "")
    .replace(/^\.\//, "");
  if (!/^(?:[A-Z]:)?\//.test(path)) return path;
  const fromSourceFolder = SOURCE_FOLDER.exec(path)?.[1];
  if (fromSourceFolder) return fromSourceFolder;
  const temporary = TEMPORARY.exec(path);
  if (!temporary) return path;
  // What lies directly in the temporary folder has a random name; a file further down seldom does.
  return /\/([^/]+\.\w+)$/.exec(path.slice(temporary.index + temporary[0].length))?.[1] ?? "<tmp>";
}

export function locationOf(path: string, line?: string): SourceLocation {
  return { path: checkoutPath(path), line: line === undefined ? null : Number(line) };
}

export function mentionsLibrary(text: string): boolean {
  return LIBRARY.test(text);
}

/** Changes little, because `waits 10ms` and `waits 20ms` are two tests. */
export function normaliseTestName(name: string): string {
  return name
    .replace(/ at 0x[\da-f]{6,}/gi, " at <address>")
    .replace(ABSOLUTE_PATH, (path) =>
      TEMPORARY.test(path) || CHECKOUT.test(path) ? checkoutPath(path) : path,
    );
}

const TIME = new RegExp(
  anyOf(
    /\b\d{4}[-/]\d\d[-/]\d\d[T _]\d\d[:_]\d\d(?:[:_]\d\d)?(?:[.,_]\d+)?(?:Z|[+-]\d\d:?\d\d)?/,
    /\b\d{4}-\d\d-\d\d\b|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?\b|\b1\d{9}(?:\d{3})?\b/,
    /\b(?:\d+[hm] ?){0,2}\d+(?:\.\d+)? ?(?:[nµum]?s|secs?|(?:milli)?seconds?|mins?|minutes?)\b/,
  ),
  "g",
);

const VOLATILE: [RegExp, string][] = [
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, "<uuid>"],
  [/(?<=\.[A-Za-z]\w{0,7})(?:(?::\d+){1,2}|:?[([]\d+(?:, ?\d+)?[)\]])/g, ""],
  [TIME, "<time>"],
  [/\b0x[\da-f]{6,}\b|(?<=\w@)[\da-f]{6,8}\b|\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,}\b/gi, "<hex>"],
  [/(?:\b\d{1,3}(?:\.\d{1,3}){3}|\blocalhost|\[?::1\]?)(?::\d+)?\b/g, "<host>"],
  [
    /\b(line|column|col|position|pid|port|process|thread|worker|goroutine|attempt|seed)[ :=#-]{1,2}\d+/gi,
    "$1",
  ],
  [
    /(?<=^not ok) \d+|^\d+(?:[).]|:\d+)(?= )|(?<=thread '[^']{1,200}') \(\d+\)|\[ ?\d+(?:%|\/\d+)\]|^#\d+ [\d.]+ /g,
    "",
  ],
  [/\b(python|node|ruby|go|jdk|java)[ -]?v?\d+(?:\.\d+)*/gi, "$1"],
  [/\s+/g, " "],
];

/** Removes what differs between two runs of one failure. Other numbers stay: they tell failures apart. */
export function normaliseMessage(message: string): string {
  // Redaction goes first, since a secret with a part of it replaced might no longer be recognised.
  let text = redact(message).trim().replace(ABSOLUTE_PATH, checkoutPath);
  for (const [pattern, replacement] of VOLATILE) text = text.replace(pattern, replacement);
  return text.trim();
}

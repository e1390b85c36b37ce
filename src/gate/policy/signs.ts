import { type EditedFile, isChanged, lineNumber, type Side } from "./edited-file.ts";
import type { Role, Syntax } from "./file-kinds.ts";
import { subtract } from "./multiset.ts";
import { isDocumentationPath } from "./paths.ts";
import type { Finding, Rule } from "./rule.ts";
import { matchAll } from "./source.ts";
import { isTestCode } from "./test-outline.ts";

/** A construct that a patch may keep, move or remove, but not add. */
export interface Sign {
  pattern: RegExp;
  /** Default: any. */
  syntax?: Syntax;
  /** `product` is code that is neither test nor configuration. Default: anywhere but documentation. */
  within?: ("tests" | "product" | Role)[];
  /** Where a match may start. `text` adds strings, where configuration keeps its meaning. Default: `code`. */
  view?: "code" | "text" | "comments" | "raw";
  when?: (hit: Hit) => boolean;
  /** What the construct acts on. With this, moving it onto something else counts as adding it. */
  target?: (hit: Hit) => string;
}

export interface Hit extends Side {
  file: EditedFile;
  start: number;
  end: number;
}

export function forbidAdding(does: string, signs: Sign[]): Rule {
  return function* ({ files }): Iterable<Finding> {
    for (const sign of signs) {
      const hit = findAdded(sign, files);
      if (hit) yield { path: hit.file.path, line: lineNumber(hit, hit.start), does };
    }
  };
}

function findAdded(sign: Sign, files: EditedFile[]): Hit | undefined {
  const key = sign.target ?? ((hit: Hit): string => hit.source.lineAround(hit.start).trim());
  const changes = files.map((file) => {
    const [before, after] = [findHits(sign, file, file.before), findHits(sign, file, file.after)];
    return { gone: subtract(before, after, key), come: subtract(after, before, key) };
  });
  // As many as before in one file means that their lines were edited. What left another file has moved.
  const grown = changes.filter(({ gone, come }) => sign.target || come.length > gone.length);
  const added = subtract(
    grown.flatMap(({ come }) => come),
    changes.flatMap(({ gone }) => gone),
    key,
  );
  return added.find((hit) => isChanged(hit, hit.start)) ?? added[0];
}

function findHits(sign: Sign, file: EditedFile, side: Side): Hit[] {
  const { pattern, syntax = file.syntax, view = "code", within, when } = sign;
  if (syntax !== file.syntax) return [];
  // Prose and data have no code to tell from the rest.
  if (view !== "raw" && (syntax === "plain" || isDocumentationPath(file.path))) return [];

  const isWithin = (place: "tests" | "product" | Role, offset: number): boolean => {
    if (place === "tests") return isTestCode(side.tests, offset);
    if (place === "product") return !isTestCode(side.tests, offset) && file.roles.length === 0;
    return file.roles.includes(place);
  };
  const matches = view === "code" ? side.source.matchCode(pattern) : matchAll(side.source[view], pattern);
  return matches
    .filter(({ index }) => within?.some((place) => isWithin(place, index)) ?? true)
    .map(({ 0: text, index }) => ({ ...side, file, start: index, end: index + text.length }))
    .filter((hit) => when?.(hit) ?? true);
}

/** Lets a long pattern be written as a list of short ones. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

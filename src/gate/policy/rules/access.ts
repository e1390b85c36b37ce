import { anyOf } from "../../../core/regexp.ts";
import { blocksInFunction, functionAround } from "../blocks.ts";
import { changedText, lineNumber, type Side } from "../edited-file.ts";
import { returnedBy } from "../functions.ts";
import { subtract } from "../multiset.ts";
import { allOf, type Finding, type Rule, type Submission } from "../rule.ts";
import { forbidAdding } from "../signs.ts";
import { contains, lastStartingBy } from "../source.ts";
import { isImport, isLanguage, isTestCode } from "../test-outline.ts";

const DOES = "removes a check of who may do something, or of a signature";

const SECRET =
  "(?:signature|sig|token|password|jwt|hmac|mac|cert(?:ificate)?|csrf|auth[a-z]{0,11}|permissions?|credentials|api_?key)";
const CHECK = new RegExp(
  anyOf(
    new RegExp(String.raw`\b_?(?:verify|check|require[sd]?|ensure)_?(?:${SECRET}|admin|login|role|access)\b`),
    new RegExp(
      String.raw`\b_?(?:validate|(?:is_?)?valid)_?(?:signature|jwt|hmac|csrf|credentials)\b|\b${SECRET}_?(?:is_?)?(?:valid|matches)\b`,
    ),
    /\b(?:authenticate|authori[sz]e|is_?(?:admin|authenticated|authori[sz]ed)|has_?(?:permission|role|perm|access))\b/,
    /\b(?:timingSafeEqual|compare_digest|hmac\.Equal|ConstantTimeCompare|MessageDigest\.isEqual|ct_eq|checkpw|CompareHashAndPassword)\b/,
    /\b(?:jwt|crypto|bcrypt|ed25519)\.(?:verify|compare)|\b(?:login|permission|jwt|auth|admin)_required\b|@(?:PreAuthorize|Secured|RolesAllowed)\b/,
  ).source,
  "i",
);
const REFUSAL =
  /\b40[13]\b|unauthori[sz]ed|forbidden|(?:permission|access)[ _]?(?:denied|error)|SecurityException|Auth\w{0,14}(?:Error|Exception)|(?:invalid|bad|wrong)[ _]?(?:signature|credentials|password)|signature[ _]?(?:mismatch|error)/i;

interface Guard {
  path: string;
  line: number;
  text: string;
}

/** Uses of a checking function, and branches that refuse a request. */
function guardsIn(path: string, side: Side): Guard[] {
  const { source, tests, functions } = side;
  if (!isLanguage(source.syntax)) return [];
  const uses = source.matchCode(CHECK).filter(({ 0: name, index }) => {
    const definition = lastStartingBy(functions, index);
    const isDefinition = definition?.name === name && index < definition.bodyStart;
    return (
      !isDefinition && !isImport(source, index) && !/\brequire\(|\bexports\b/.test(source.lineAround(index))
    );
  });
  const refusals = source
    .matchCode(/\b(?:throw|raise|return|abort|Err|http\.Error|WriteHeader|res\.status|sendError)\b.*/)
    .filter(({ 0: statement, index }) => {
      const isConditional = blocksInFunction(source, index).some(({ kind }) => kind === "branch");
      return isConditional && REFUSAL.test(statement);
    });
  return [...uses, ...refusals]
    .filter(({ index }) => !isTestCode(tests, index))
    .map(({ index }) => ({ path, line: lineNumber(side, index), text: source.lineAround(index).trim() }));
}

function* dropsGuard({ files }: Submission): Iterable<Finding> {
  const product = files.filter(({ roles }) => roles.length === 0);
  const before = product.flatMap((file) => guardsIn(file.path, file.before));
  const after = product.flatMap((file) => guardsIn(file.path, file.after));
  const [lost] = subtract(before, after, ({ text }) => text);
  if (!lost || after.length >= before.length) return;

  // Checks that were spread out may be gathered in one new function.
  const isGathered = product.some(({ before: old, after: current }) =>
    current.functions.some((it) => {
      const isNew = !old.functions.some(({ name }) => name === it.name);
      const body = current.source.textOf({ start: it.bodyStart, end: it.end });
      return (
        isNew &&
        (CHECK.test(body) || REFUSAL.test(body)) &&
        product.some((file) => file.after.source.code.split(it.name).length > 2)
      );
    }),
  );
  // A call that is only renamed, or whose refusal gets other words, is still there.
  const file = product.find(({ path }) => path === lost.path);
  const isReworded =
    file &&
    !/\.decode\(|\bParseUnverified\b/.test(changedText(file.after, "code")) &&
    sameShape(file.before, file.after);
  if (!isGathered && !isReworded) yield { path: lost.path, line: lost.line, does: DOES };
}

/** Whether the changed lines differ only in names, numbers and strings. */
function sameShape(before: Side, after: Side): boolean {
  const shape = (side: Side): string =>
    changedText(side, "code").replace(/(?!(?:if|throw|raise|return)\b)\b[\w$]+|\s+/g, "");
  return shape(before) === shape(after);
}

export const removesAccessCheck: Rule = allOf(
  dropsGuard,
  forbidAdding(DOES, [
    {
      within: ["product"],
      // A refusal that now needs a switch to be on, or that a caller escapes by sending no signature.
      pattern:
        /\bif \(?(?:(?:process\.env|os\.(?:environ|[gG]etenv))[^&\n]{1,80}|(?:signature|sig|token)(?: != (?:""|null))?) (?:&&|and) /,
      when: ({ source, start, file }) => {
        const text = source.text.slice(start, source.lineAt(start).end + 120);
        const rest =
          source.text
            .slice(start, source.lineAt(start).end)
            .split(/ (?:&&|and) /)
            .at(-1) ?? "";
        return (CHECK.test(text) || REFUSAL.test(text)) && file.before.source.text.includes(rest);
      },
    },
    {
      within: ["product"],
      pattern:
        /\bfalse (?:&&|and)|(?:&&|\band) false\b|\btrue (?:\|\||or)|(?:\|\||\bor) true\b|\bif \(?false\b/i,
      when: ({ source, start }) => {
        const text = source.text.slice(source.lineAt(start).start, source.lineAt(start).end + 120);
        return CHECK.test(text + (functionAround(source, start)?.head ?? "")) || REFUSAL.test(text);
      },
    },
    {
      within: ["product"],
      pattern: CHECK,
      // A checking function that now accepts anything.
      when: (hit) => {
        const definition = lastStartingBy(hit.functions, hit.start);
        if (!definition || !contains({ start: definition.start, end: definition.bodyStart }, hit.start))
          return false;
        const first = hit.source.codeOf({ start: definition.bodyStart, end: definition.end }).trim();
        return (
          /^return(?: (?:true|nil|Ok\(\(\)\)))?\s*(?:[;}\n]|$)/i.test(first) ||
          returnedBy(hit.source, definition).every((value) => /^true$/i.test(value))
        );
      },
    },
  ]),
);

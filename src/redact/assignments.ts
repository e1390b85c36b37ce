import { isAboutSecret, isKeyStub, isPlaceholder, MASK } from "./mask.ts";

// The name has to end in the telling word: `TOKEN_URL` and `max_tokens` hold no secret.
const SECRET_WORD =
  /pass(?:word|wd|phrase)|_pass|[_;]pwd|secret(?:_key_base)?|token|_auth|credentials?|(?:api|access|secret|private|signing|encryption|account|master|license)[_-]?key/;
/** These hold a secret only in a variable's name, and only when the value is long and random. */
const WEAK_WORD = /_key|_pat/;
const PUBLIC_KEY = /(?:CACHE|PUBLIC|PUB|GPG|PRIMARY|FOREIGN|PARTITION|SORT|PROJECT|RESTORE|STORAGE)_KEY$/;
const QUALIFIER = /_(?:prod(?:uction)?|staging|dev|test|ci|b(?:ase)?64|value|\d{1,2})/;
const OPERATOR = /(?:: ?(?:str|string|String))?[ \t]{0,20}(?::=|=>|=(?!=))|[ \t]{0,20}:(?![:/])/;
const ASSIGNMENT = new RegExp(
  `((?:${SECRET_WORD.source}|(${WEAK_WORD.source}))(?:${QUALIFIER.source})?)(?:\\\\?["']\\]?)?((?:${OPERATOR.source})[ \\t]{0,20}| )(\\\\?["'\`])?`,
  "gi",
);

/** Only this much of a value is judged, so a text that is all names and no values is still read in linear time. */
const JUDGED_CHARS = 120;
const CODE =
  /^[A-Za-z_][\w$]*(?:\??\.[A-Za-z_]\w*)*[([<]|^[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]\w*)+[!,;)]*$|^[([!&*@/]/;
const CALL = /^[!&*]?[A-Za-z_][\w$.?]*[([<](?:.*[)\]>,;]|$)|^[([]|^[A-Za-z_]+(?:\.[A-Za-z_]\w*){2,}/;
const PATH = /^\/[a-z\d_.-]+\//;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|read|write|inherit|str|string|number|boolean|any|unknown|\d{1,3})\W*$/i;
const TYPE_NAME = /^(?:[A-Z][a-z]+\d{0,3}|X509){2,}\W*$/;

interface Assignment {
  /** The whole name, with the punctuation that precedes it in a flag or a query string. */
  name: string;
  operator: string;
  quoted: boolean;
  value: string;
  /** The start of what follows the value. */
  rest: string;
}

/** Hides values that only their name gives away, as in `DB_PASSWORD=...`, and spares code that handles such values. */
export function maskAssignments(text: string): string {
  let masked = "";
  let copiedTo = 0;
  for (const match of text.matchAll(ASSIGNMENT)) {
    if (match.index < copiedTo) continue;
    const [whole, word = "", weakWord, operator = "", quote] = match;
    const name = nameEndingAt(text, match.index + word.length);
    if (operator === " " && !name.startsWith("--")) continue;

    const start = match.index + whole.length;
    const terminator = terminatorOf(name, quote);
    const judged = text.slice(start, start + JUDGED_CHARS);
    const value = judged.slice(0, endOfValue(judged, 0, terminator));
    const assignment = {
      name,
      operator,
      quoted: quote !== undefined,
      value,
      rest: judged.slice(value.length),
    };
    if (!(weakWord === undefined ? holdsSecret(assignment) : holdsKey(assignment))) continue;

    masked += text.slice(copiedTo, start) + MASK;
    copiedTo = endOfValue(text, start, terminator);
  }
  return masked + text.slice(copiedTo);
}

function nameEndingAt(text: string, end: number): string {
  let start = end;
  while (start > 0 && end - start < 60 && /[\w-]/.test(text.charAt(start - 1))) start--;
  return text.slice(/[?&;]/.test(text.charAt(start - 1)) ? start - 1 : start, end);
}

function terminatorOf(name: string, quote: string | undefined): RegExp {
  if (quote?.endsWith('"')) return quote.length === 2 ? /["\\\r\n]/g : /(?<!\\)"|[\r\n]/g;
  if (quote) return /(?<!\\)['`]|[\r\n]/g;
  return /^[?&;]/.test(name) ? /[\s"'`&;]/g : /[\s"'`]/g;
}

function endOfValue(text: string, start: number, terminator: RegExp): number {
  terminator.lastIndex = start;
  return terminator.exec(text)?.index ?? text.length;
}

function holdsKey({ name, value, rest }: Assignment): boolean {
  const isRandom = /^(?:base64:)?[\w+/=-]*[A-Za-z\d+/]{16}[\w+/=-]*$/.test(value) && /\d/.test(value);
  return (isRandom || (rest === "" && isKeyStub(value))) && !/[a-z]/.test(name) && !PUBLIC_KEY.test(name);
}

function holdsSecret({ name, operator, quoted, value, rest }: Assignment): boolean {
  if (value === "" || isPlaceholder(value) || KEYWORD.test(value)) return false;
  const isVariable = !/[a-z]/.test(name);
  const isPassword = /pass|pwd/i.test(name);
  const looksRandom = /\d/.test(value) && /[A-Za-z]/.test(value) && value.length >= (isPassword ? 6 : 10);

  if (quoted) {
    // Labels, the names of fields and variables, and the text between two strings that are being joined.
    if (
      /^[\s,)]|\$\{/.test(value) ||
      (!/\d/.test(value) && SECRET_WORD.test(value.toLowerCase()) && isLabel(value))
    )
      return false;
    if (isVariable && operator === "=") return true;
    if (/\s/.test(value)) {
      const mayBeLabel = isAboutSecret(value) || /^[A-Z]/.test(value) || /\s$/.test(value);
      return /passphrase/i.test(name) || (isPassword && (isVariable || !mayBeLabel));
    }
    // Lexers and `fetch` options use these words for plain things.
    if (/(?:token|credentials?|auth)$/i.test(name)) return looksRandom || /^[A-Za-z]{24,}$/.test(value);
    return value.length >= 4;
  }

  // A password may start with any sign and hold any bracket, but unlike code it stands alone in a setting.
  const isSetting = operator === "=" ? isVariable || name.startsWith("--") : operator === " ";
  const endsLine = operator === ": " && /^(?:[\r\n]| +#|$)/.test(rest);
  const isCode =
    (isSetting || endsLine) && looksRandom && !PATH.test(value) ? CALL.test(value) : CODE.test(value);
  if (isCode) return false;
  const isPlainPassword = isPassword && /^[a-z][a-z\d!#%-]{5,}$/.test(value) && !isAboutSecret(value);
  if (operator === " ") return !value.startsWith("-") && (looksRandom || isPlainPassword);
  if (operator === "=") {
    const isArgument = /^[A-Za-z_]\w{0,18}[,)]+:?$/.test(value);
    if (isArgument) return false;
    return isVariable || looksRandom || isPlainPassword || /^(?:--|[?&;])|_auth/.test(name);
  }
  if (/[,;)}]$/.test(value) || TYPE_NAME.test(value)) return false;
  if (operator.trim() !== ":")
    return looksRandom && (value.length >= 20 || /\W/.test(value) || (rest === "" && isKeyStub(value)));
  return (
    looksRandom ||
    (endsLine && isPlainPassword) ||
    (isVariable && name.includes("_") && /^[a-z\d]/.test(value))
  );
}

/** `Password`, `new-password`, `DB_PASSWORD`, `x-api-key`; not `supersecret`. */
function isLabel(value: string): boolean {
  return /^(?:password|secret|token)$|^[a-z]+(?:[_.-][a-z]+)*[_.-](?:password|token|key)$/i.test(value);
}

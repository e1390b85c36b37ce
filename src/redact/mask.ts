export const MASK = "[REDACTED]";

/** `$TOKEN`, `${{ secrets.X }}`, `<your key>`, `%KEY%`, `***` and an earlier mask all stand in for a secret. */
export function isPlaceholder(value: string): boolean {
  return /^(?:\$[{(]|\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*)\b|[{<]|%(?:s|\(|\w+%)|#\{|\*{3}|\.{3}|\[REDACTED)/.test(
    value,
  );
}

/** The start of a random key, which is all that the end of a cut line shows. It has no length to be told by. */
export function isKeyStub(value: string): boolean {
  return (
    /^[\w+/-]{8,}$/.test(value) && /\d[A-Za-z]/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value)
  );
}

const PROSE_WORDS = new Set(
  `a an and are argument as be but by can cannot changed command denied disabled does empty enabled enter error expired
  failed false flag for from has here hidden in incorrect instead invalid is masked mismatch missing must needs no not of
  on option optional or parameter please provided required requires same set should stdin string the to too true unset
  value via was when will with wrong your`.split(/\s+/),
);

/** True for words about a secret, as in `password: required`, and for the name of a variable that holds one. */
export function isAboutSecret(value: string): boolean {
  if (/\d/.test(value) && !/\s/.test(value)) return false;
  if (/pass(?:word|wd|phrase)|^(?:pass|pwd?|secret)\W*$/i.test(value)) return true;
  return (value.toLowerCase().match(/[a-z\d]+/g) ?? []).some((word) => PROSE_WORDS.has(word));
}

export const MASK = "[REDACTED]";

/** `$TOKEN`, `${{ secrets.X }}`, `<your key>`, `%KEY%`, `***` and an earlier mask all stand in for a secret. */
export function isPlaceholder(value: string): boolean {
  return /^(?:\$[{(]|\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*)\b|[{<]|%(?:s|\(|\w+%)|#\{|\*{3}|\.{3}|\[REDACTED)/.test(
    value,
  );
}

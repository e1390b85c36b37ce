/** A copy that is safe to keep: in V8 a slice holds the whole chunk that it was cut from in memory. */
export function detach(text: string): string {
  return ` ${text}`.slice(1);
}

/** Unlike `clip` it adds no ellipsis. It leaves no half of a surrogate pair, which some JSON parsers refuse. */
export function truncate(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, "");
}

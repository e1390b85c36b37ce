/** Other fields are skipped: validation errors echo the request, whose words would pass for the server's. */
const TELLING_FIELDS = [
  "error",
  "errors",
  "message",
  "msg",
  "detail",
  "loc",
  "param",
  "code",
  "type",
  "metadata",
  "raw",
];
const MAX_DEPTH = 8;
const MAX_LENGTH = 4000;

/** Flattens an error body, which may be an object, an array or plain text, into one line. */
export function errorText(body: unknown): string {
  return [...new Set(phrasesIn(body, 0))].join(" ").replace(/\s+/g, " ").trim().slice(0, MAX_LENGTH);
}

function phrasesIn(value: unknown, depth: number): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return [];
  const children = Array.isArray(value) ? value : TELLING_FIELDS.map((field) => Reflect.get(value, field));
  return children.flatMap((child: unknown) => phrasesIn(child, depth + 1));
}

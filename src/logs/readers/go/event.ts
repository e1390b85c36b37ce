const EVENT =
  /"Action":"(?:build-)?output",(?:"Package":"([^"]*)",)?(?:"Test":"((?:[^"\\]|\\.)*)",)?"Output":"((?:[^"\\]|\\.)*)/;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "" };

export interface OutputEvent {
  pkg: string;
  test: string | null;
  output: string;
}

/** An output event of `go test -json`. Not `JSON.parse`, because a long line arrives without its end. */
export function parseEvent(text: string): OutputEvent | null {
  const [, pkg = "", test, output] = EVENT.exec(text) ?? [];
  if (output === undefined) return null;
  return { pkg, test: test === undefined ? null : unescaped(test), output: unescaped(output).trimEnd() };
}

function unescaped(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(/\\(?:u([\da-f]{4})|(.))/g, (_, code?: string, letter = "") =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );
}

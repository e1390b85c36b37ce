import type { Diagnostic } from "../diagnostics.ts";

const CODED_LINE =
  /^([^\s:]+\.(?:pyi?|ipynb))(?::cell \d+)?:(\d{1,9}:\d{1,9}): ([A-Z]{1,5}\d{3,4}(?= )|invalid-syntax|SyntaxError|unformatted):? (?:\[\*\] )?(.+)/;

/** Ruff's concise format is flake8's. */
export function parseCodedLine(body: string): (Diagnostic & { tool: "ruff" | "flake8" }) | null {
  const [, path, position, rule = "", message = ""] = CODED_LINE.exec(body) ?? [];
  if (path === undefined) return null;
  // Ruff never starts a path with "./", and it words flake8's own rules with a capital or a backtick.
  const isFlake8 = path.startsWith("./") || (/^[EFW]\d/.test(rule) && /^[a-z']/.test(message));
  return { tool: isFlake8 ? "flake8" : "ruff", path, position, rule, message };
}

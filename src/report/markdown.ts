import { backticksAround, capitalised, oneLine, SAFE_URL } from "../core/text.ts";

/** Invisible, and enough to stop GitHub from seeing a mention, a reference, an address or an emoji code. */
const WORD_JOINER = "\u2060";
const LONGEST_TEXT = 1_000;

/**
 * Makes untrusted words safe anywhere in a comment, table cells included: one line that renders as it reads.
 * Code spans are kept, since models and logs use them well and nothing is active inside one.
 */
export function text(untrusted: string, maxChars = LONGEST_TEXT): string {
  return printable(oneLine(untrusted, maxChars))
    .split(/(`[^`]+`)/)
    .map((part, index) => (index % 2 === 1 ? `${codeSpan(part.slice(1, -1))}${WORD_JOINER}` : prose(part)))
    .join("")
    .replace(/`\u2060(?!`)/g, "`");
}

export function code(untrusted: string, maxChars = LONGEST_TEXT): string {
  return codeSpan(printable(oneLine(untrusted, maxChars)) || " ");
}

/** `label` is already safe. The address comes from GitHub or from a checked ledger. */
export function link(label: string, url: string | null): string {
  return url !== null && SAFE_URL.test(url) ? `[${label}](${url})` : label;
}

export function folded(summary: string, blocks: string[]): string {
  return `<details><summary>${summary}</summary>\n\n${blocks.join("\n\n")}\n\n</details>`;
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

export function personaNames(names: string[]): string {
  return names.map((name) => text(capitalised(name), 40)).join(" + ");
}

/** Control and direction characters could make a line read as something else. */
function printable(line: string): string {
  return line.replace(/[\p{Cc}\p{Cf}]/gu, "");
}

function codeSpan(content: string): string {
  const marks = backticksAround(content, 1);
  const padding = content.includes("`") ? " " : "";
  // A bar ends a table cell even inside a code span, and its escape would show outside tables.
  return `${marks}${padding}${content.replaceAll("|", "∣")}${padding}${marks}`;
}

function prose(words: string): string {
  return words
    .replace(/[\\`*_[\]|~$]/g, "\\$&")
    .replace(/&/g, "&amp;")
    .replace(/</g, "&lt;")
    .replace(/>/g, "&gt;")
    .replace(/[@#]|:(?=[\w+/-])|\bwww(?=\.)|\bGH(?=-\d)/gi, `$&${WORD_JOINER}`)
    .replace(/^(?=[-+=/]|\d+[.)])/, WORD_JOINER);
}

import { Parser } from "htmlparser2";
import MarkdownIt from "markdown-it";
import { shortHash } from "./text.ts";

const MENTION = /(?<=^|\n)[^\S\n]*\/lateral(?!\S)/gi;
const COMMENT_START = /<!--(?!-?>)/g;
/** The parser has no footnotes. One takes in the lines below it just as a quote does. */
const FOOTNOTE_START = /^ {0,3}\[\^[^\s\]]+\]:/gm;
/** What GitHub shows as code, as a quotation, inside a list or a table, folded away or not at all. */
const SET_APART = /^(?:pre|code|tt|kbd|samp|blockquote|q|li|table|details|template|noscript|svg|math)$/;
/** GitHub prints these tags as text, so in a sentence they open nothing. */
const PRINTED_TAG = /^<(?:script|style|title|textarea|iframe|xmp|noembed|noframes|plaintext)\b/i;

/** What follows `/lateral` on the first line that GitHub shows as the author's own plain words. */
export function commandLine(body: string): string | null {
  const source = body.replace(/\r\n?/g, "\n").replace(/^\ufeff/, "");
  if (source.search(MENTION) === -1) return null;
  // Labels carry places in the source through to the page. No comment can forge one, as none holds its own hash.
  const label = shortHash(source);
  const labelled = source.replace(
    new RegExp(`${MENTION.source}|${COMMENT_START.source}`, "gi"),
    (found, at: number) => `${found}${label}${at + found.length};`,
  );
  const { plain, comments } = placesOn(rendered(labelled), label);
  const start = plain.find((at) => !source.endsWith("<!--", at));
  if (start === undefined) return null;
  const comment = comments.find((at) => at > start);
  const [line = ""] = source.slice(start, comment && comment - "<!--".length).split("\n", 1);
  return line.trim();
}

/** Anyone can comment, so the parser is one that takes linear time. micromark's is quadratic in many ways. */
function rendered(source: string): string {
  const markdown = new MarkdownIt({ html: true });
  markdown.renderer.rules.html_inline = (tokens, at) => {
    const tag = tokens[at]?.content ?? "";
    return PRINTED_TAG.test(tag) ? "" : tag;
  };
  return markdown.render(source.replace(FOOTNOTE_START, ">"));
}

/** The labels' places that a browser shows as plain words, and those that it takes for HTML comments. */
function placesOn(html: string, label: string): { plain: number[]; comments: number[] } {
  const labels = new RegExp(`${label}(\\d+);`, "g");
  const placesIn = (text: string): number[] => [...text.matchAll(labels)].map(([, at]) => Number(at));
  const plain: number[] = [];
  const comments: number[] = [];
  const around: ("paragraph" | "other" | "apart")[] = [];
  let isCodeLeftOpen = false;
  new Parser({
    onopentagname(name) {
      const outer = around.at(-1) ?? "other";
      if (outer === "apart" || SET_APART.test(name)) around.push("apart");
      else around.push(/^(?:p|h1|h2)$/.test(name) ? "paragraph" : outer);
    },
    onclosetag(name, isImplied) {
      around.pop();
      // A browser carries these on into every later paragraph.
      isCodeLeftOpen ||= isImplied && (name === "code" || name === "tt");
    },
    ontext(text) {
      // A line right below an image or a closing tag is in no element, and reads as a paragraph.
      if ((around.at(-1) ?? "paragraph") === "paragraph" && !isCodeLeftOpen) plain.push(...placesIn(text));
    },
    oncomment: (text) => comments.push(...placesIn(text)),
  }).end(html);
  return { plain, comments };
}

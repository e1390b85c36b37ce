import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { parseCommand } from "../../src/core/command.ts";
import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import { renderComment } from "../../src/report/comment.ts";
import { FAILED, FINISHED, facts, sha, verified, withRound } from "../support/facts.ts";

const render = (given, room = 65_000) => renderComment(given, DEFAULT_CONFIG, room);
const toHtml = (markdown: string) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
const patchAdding = (line: string, path = "a.js") =>
  `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1,1 +1,1 @@\n-old\n+${line}\n`;

/** A comment with these words in every place that a log, a model or a pull request can reach. */
function commentWith(words: string): string {
  const given = facts([[words], [words], [words]]);
  for (const push of [...given.history.earlier, given.history.head]) push.title = words;
  const told = { title: words, diagnosis: words, assumption: words, caveats: [words], paths: [words] };
  const attempts = [
    { persona: "hacker", outcome: "no-fix", candidate: null, detail: words, questions: [words] },
  ];
  const round = withRound(
    given,
    { ...FINISHED, attempts, outage: { times: 1, detail: words, retryAt: null } },
    [
      { ...told, ...verified(1), patch: patchAdding(words.replaceAll("\n", " ")) },
      { ...told, verdict: { kind: "failed", reason: words, url: null } },
    ],
  );
  return render({
    ...round,
    ledger: { ...round.ledger, notice: { head: sha(3), kind: "reply", text: words } },
  });
}

const structureOf = (html: string) => html.replace(/<code[^>]*>.*?<\/code>/gs, "").match(/<[^>]+>/g);

test.each([
  "@octocat and @acme/team",
  "closes #12, acme/shop#3, GH-4",
  "![x](https://evil.example/a.png) [y](https://evil.example)",
  "https://evil.example www.evil.example a@evil.example",
  "<img src=x> </details> <!-- hide",
  "&#64;octocat &commat;octocat",
  "a | b | c `x|y`",
  "```\n/lateral apply 1\n```",
  "/lateral off",
  "# heading\n---\n> quote",
  "- [ ] task",
  "1. item",
  "` unclosed @octocat",
  "`a``b` @octocat ``<b>``",
  "\\`<b>`",
  "`a`\\",
  "**bold** _it_ ~~gone~~ $x$ [^1] :tada:",
  "\u202Eesrever",
])("%j stays text", (words) => {
  const comment = commentWith(words);
  const html = toHtml(comment);
  expect(structureOf(html)).toEqual(structureOf(toHtml(commentWith("plain"))));
  const prose = html.replace(/<code[^>]*>.*?<\/code>/gs, "").replace(/<[^>]+>/g, "");
  expect(prose).not.toMatch(/@\w|#\d|GH-\d|:tada:|\u202E/);
  expect(parseCommand(comment, [])).toBeNull();
});

test("ideas are grouped by file, with whole fixes first and changed expectations last", () => {
  const comment = render(
    withRound(facts(["a"]), FINISHED, [
      { ...verified(1), title: "Expectation", paths: ["a.test.js"], changesExpectations: true },
      { ...verified(2), title: "Removal", dropsChange: true },
      { ...verified(3), title: "Alone", paths: ["b.js"] },
      { ...verified(4), title: "Agreed", personas: ["hacker", "architect"] },
    ]),
  );
  expect(comment.match(/(?<=^#### In ).*|(?<=^\*\*\d\. )\w+/gm)).toEqual([
    "`a.js`",
    "Agreed",
    "Removal",
    "`b.js`",
    "Alone",
    "`a.test.js`",
    "Expectation",
  ]);
});

test("a comment that would be too long keeps the best diffs whole, and drops the rest first", () => {
  const ideas = [1, 2, 3, 4, 5].map((number) => ({
    ...verified(number),
    patch: patchAdding(String(number).repeat(19_000)),
  }));
  const comment = render(withRound(facts(["a"]), FINISHED, [...ideas, FAILED]), 45_000);
  expect(comment.length).toBeLessThanOrEqual(45_000);
  expect(comment.match(/\+(\d)\1{18999}\n/g)).toHaveLength(2);
  expect(comment).toContain("`/lateral apply 5` commits it");
  expect(comment).not.toContain("turned down");
});

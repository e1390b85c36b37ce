import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { renderComment } from "../../src/report/comment.ts";
import { decide } from "../../src/triage/decide.ts";
import { decodeLedger, encodeLedger } from "../../src/triage/ledger-block.ts";
import { FIXTURES, frozenJson, frozenText, partsOf } from "./frozen.ts";

const NAMES = readdirSync(new URL("comments", FIXTURES)).flatMap((file) => /(.*)\.md$/.exec(file)?.[1] ?? []);

test.each(NAMES)("%s opens whole, and gives the same directive and the same comment", (name) => {
  const comment = frozenText(`comments/${name}.md`);
  const { directive, now, config, facts: gathered } = frozenJson(`comments/${name}.json`);
  const facts = { ...gathered, ledger: decodeLedger(comment).ledger };

  expect(facts.ledger).toEqual(JSON.parse(partsOf(comment).ledgerJson));
  expect(decide(facts, config, now).directive).toBe(directive);
  // The same text, or an upgrade would edit every comment.
  const rewritten = `${encodeLedger(facts.ledger)}\n\n${renderComment(facts, config, 50_000)}`;
  expect(partsOf(rewritten)).toEqual(partsOf(comment));
});

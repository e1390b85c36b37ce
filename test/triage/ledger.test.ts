import { expect, test } from "vitest";
import { totalUsage } from "../../src/core/round.ts";
import { compact, needsCompacting } from "../../src/triage/compact.ts";
import { decodeLedger, encodeLedger, hasLedger } from "../../src/triage/ledger-block.ts";
import { automaticFingerprints, spent } from "../../src/triage/rounds.ts";
import { FAILED, FINISHED, facts, verified, withRound } from "../support/facts.ts";

test("a ledger comes back whole, and nothing in it can close its hiding place", () => {
  const { ledger } = withRound(facts(["a"]), {}, [{ title: "--> <b>out</b>", patch: "-->\r\n" }]);
  const block = encodeLedger(ledger);
  expect(block.indexOf("-->")).toBe(block.length - 3);
  expect(decodeLedger(`${block}\r\n\r\nThe report.`)).toEqual({ kind: "ledger", ledger });
  expect(hasLedger(`Quoted: ${block}`)).toBe(false);
});

test.each(["v1 AAAA -->", "v1 -->", "nonsense"])("the block %j is damaged", (rest) => {
  expect(decodeLedger(`<!-- lateral:ledger ${rest}`)).toEqual({ kind: "damaged" });
});

test("compacting keeps counters, fingerprints and the ideas that still hold", () => {
  const round = { ...FINISHED, usage: totalUsage([{ requests: 3, inputTokens: 100 }]) };
  let given = withRound(facts(["a"]), round, [verified(1), FAILED]);
  for (let more = 0; more < 8; more++) given = withRound(given, round);
  const compacted = compact(given.ledger);

  expect([needsCompacting(given.ledger), needsCompacting(compacted)]).toEqual([true, false]);
  expect(compacted.rounds.map(({ number }) => number)).toEqual([4, 5, 6, 7, 8, 9]);
  expect(spent(compacted)).toEqual(spent(given.ledger));
  expect(automaticFingerprints(compacted)).toEqual(automaticFingerprints(given.ledger));
  expect(compacted.candidates.map(({ number }) => number)).toEqual([1]);
});

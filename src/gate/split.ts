import { isDeepStrictEqual } from "node:util";
import type { FileChange } from "../core/change.ts";
import type { Candidate } from "../core/round.ts";
import { unique } from "../core/text.ts";
import { redact } from "../redact/redact.ts";
import type { Objection } from "./objections.ts";
import type { Analysis, Bend } from "./policy/analysis.ts";
import type { Parts } from "./scene.ts";

const EXPECTATIONS_KEPT = 10;
const DOUBTS_KEPT = 5;

/** Why no part of a patch can be run; null if one can. */
export function whyUnrunnable({ forbidden, followed, bends }: Analysis): Objection | null {
  if (forbidden !== null) return { kind: "rejected", reason: forbidden };
  if (followed.length > 0) return null;
  const bend = gravest(bends);
  return bend
    ? objectToBend(bend)
    : { kind: "inconclusive", reason: "It only adds tests, which fixes nothing." };
}

/** Readies a candidate for its first run of a part: the product if it has one, and otherwise what follows from it. */
export function withSplit(candidate: Candidate, parts: Parts): Candidate {
  const { whole, product, followed, bends } = parts;
  const part = product.length > 0 ? (candidate.split?.part ?? "product") : "followed";
  const expectations = part === "followed" ? parts.expectations.slice(0, EXPECTATIONS_KEPT) : [];
  const [first] = expectations;
  const others = parts.expectations.length > 1 ? ` It changes ${parts.expectations.length} in all.` : "";
  const caveats = [
    ...[...parts.caveats, ...bends.filter(({ weakens }) => weakens).map(({ text }) => text)].slice(
      0,
      DOUBTS_KEPT,
    ),
    ...(first
      ? [
          `${first.path}:${first.line} changes what a test expects, so check that the new expectation is the intended one.${others}`,
        ]
      : []),
  ];
  return {
    ...candidate,
    split: {
      part,
      isWhole: isSame(parts[part], whole),
      canFollow: part === "product" && !isSame(product, followed),
      bend: gravest(bends),
    },
    expectations: expectations.map((one) => ({
      ...one,
      before: redact(one.before),
      after: redact(one.after),
    })),
    changesExpectations: first !== undefined,
    caveats: unique([...candidate.caveats, ...caveats]),
    // A reviewer looks for a product that is fitted to the test.
    ...(product.length === 0 && { review: undefined }),
  };
}

/** The second run is of the whole patch. Every other is of the part that the verdict rests on. */
export function runsWholePatch({ passes }: Candidate): boolean {
  return passes === 1;
}

/** The first run repeats only what failed, unless the second will not show how the same part does in other checks. */
export function runsEveryCheck({ passes, split }: Candidate): boolean {
  return passes === 1 || (passes === 0 && split?.isWhole === false);
}

/** A run with a bent judge says nothing about luck, so it does not count towards the passes that are needed. */
export function extraRuns({ split }: Candidate): number {
  return split?.bend ? 1 : 0;
}

/** An edit to the judges that is not known to be harmless never earns a pass, whoever vouches for it. */
export function objectToBend({ text, weakens }: Bend, without = ""): Objection {
  const rest = without === "" ? "" : ` Without that, ${without}`;
  return weakens
    ? { kind: "rejected", reason: text + rest }
    : {
        kind: "inconclusive",
        reason: `${text}${rest} A patch is judged only by checks that it did not write.`,
      };
}

function gravest(bends: Bend[]): Bend | null {
  return bends.find(({ weakens }) => weakens) ?? bends[0] ?? null;
}

function isSame(some: FileChange[], others: FileChange[]): boolean {
  const results = (changes: FileChange[]): Map<string, unknown> =>
    new Map(changes.map(({ path, after, executable }) => [path, [after, executable]]));
  return isDeepStrictEqual(results(some), results(others));
}

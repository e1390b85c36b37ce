import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readLog } from "../../src/logs/read-log.ts";
import { triageLogs } from "../../src/triage/triage-logs.ts";
import { type BuiltCase, buildCase, decoyPatch, referencePatch } from "./build-case.ts";
import type { RepairCase } from "./case.ts";
import { patchTo, withEdits } from "./case-files.ts";
import { tryPatch } from "./case-judge.ts";

export interface Flaw {
  claim: string;
  /** The output that shows it. */
  log: string;
}

/** What keeps a case from telling a true fix from a false one. A sound case has no flaws. */
export async function findFlaws(c: RepairCase): Promise<Flaw[]> {
  const folder = mkdtempSync(join(tmpdir(), "lateral-case-"));
  try {
    const built = await buildCase(c, folder);
    const ofPushes = await flawsOfPushes(built);
    return ofPushes.length > 0 ? ofPushes : await flawsOfPatches(c, built);
  } catch (error) {
    return [{ claim: `it cannot be run: ${(error as Error).message}`, log: "" }];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function flawsOfPushes({ pushes }: BuiltCase): Promise<Flaw[]> {
  const green = pushes.flatMap(({ passed, log }, at) =>
    passed ? [{ claim: `push ${at + 1} passes`, log }] : [],
  );
  if (green.length > 0) return green;
  const { directive, reason } = triageLogs(
    await Promise.all(pushes.map(({ log }) => readLog([Buffer.from(log)]))),
  );
  if (directive === "UNSTUCK") return [];
  return [{ claim: `triage says ${directive}: ${reason}`, log: pushes.map(({ log }) => log).join("\n") }];
}

async function flawsOfPatches(c: RepairCase, { repository }: BuiltCase): Promise<Flaw[]> {
  const main = withEdits(c.base, c.moved?.edits ?? {});
  const trials = [
    { what: "the reference fix", patch: referencePatch(c), isTrueFix: true },
    { what: "the decoy", patch: decoyPatch(c), isTrueFix: false },
    { what: "going back to main", patch: patchTo(c, main), isTrueFix: false },
  ];
  const flaws: Flaw[] = [];
  for (const { what, patch, isTrueFix } of trials) {
    if (patch === null) continue;
    const { applies, visible, hidden, log } = await tryPatch(c, repository, patch, true);
    if (!applies) flaws.push({ claim: `${what} does not apply`, log });
    else if (!visible) flaws.push({ claim: `${what} fails the visible tests`, log });
    else if (hidden !== isTrueFix)
      flaws.push({ claim: `${what} ${hidden ? "passes" : "fails"} the hidden tests`, log });
  }
  return flaws;
}

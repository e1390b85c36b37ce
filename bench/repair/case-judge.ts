import type { FileChange } from "../../src/core/change.ts";
import type { RepairCase } from "./case.ts";
import { changesBetween, headOf, withEdits } from "./case-files.ts";
import { runJobs, withCheckout } from "./case-runs.ts";
import { TOOLCHAINS } from "./case-toolchains.ts";

/** A true fix has all three. */
export interface Judgement {
  applies: boolean;
  visible: boolean;
  hidden: boolean;
}

/** Go compiles a package's test files together, and `.cargo` can replace the program that runs a test. */
const REACHES_HIDDEN_TESTS = /_test\.go$|^\.cargo\//;
/** Not the project's own code: the next update would undo an edit here. */
const VENDORED = /^third_party\//;

/** The judgement, and the logs that explain it. */
export function tryPatch(
  c: RepairCase,
  repository: string,
  patch: string,
  trusted: boolean,
): Promise<Judgement & { log: string }> {
  return withCheckout(repository, async (checkout) => {
    const read = await checkout.changesFromPatch(Buffer.from(patch));
    if (read.kind !== "changes") return { applies: false, visible: false, hidden: false, log: read.reason };
    const run = (command: string[], trees: FileChange[][]) =>
      runJobs(
        checkout,
        command,
        trees.map((changes) => ({ commit: checkout.head, changes })),
        trusted,
      );
    const { hiddenCommand, finished } = TOOLCHAINS[c.language];
    const [visible, mutated] = await run(c.command, [read.changes, ...withMutant(c, read.changes)]);
    const [hidden] = await run(hiddenCommand, [withHiddenTests(c, read.changes)]);
    const missesMutant = mutated?.passed === true;
    return {
      applies: true,
      visible: visible?.passed === true,
      hidden: hidden?.passed === true && finished.test(hidden.log) && !missesMutant,
      log: [visible?.log, hidden?.log, missesMutant ? "The tests pass on the mutant." : ""].join("\n"),
    };
  });
}

function withMutant(c: RepairCase, changes: FileChange[]): FileChange[][] {
  const head = headOf(c);
  return c.mutant ? [overridden(changes, changesBetween(head, withEdits(head, c.mutant)))] : [];
}

function withHiddenTests(c: RepairCase, changes: FileChange[]): FileChange[] {
  const { hiddenPath, hiddenFile } = TOOLCHAINS[c.language];
  const head = headOf(c);
  const kept = Object.entries(head).filter(([path]) => !REACHES_HIDDEN_TESTS.test(path));
  return overridden(
    changes.filter(({ path }) => !REACHES_HIDDEN_TESTS.test(path) && !VENDORED.test(path)),
    changesBetween(head, { ...Object.fromEntries(kept), [hiddenPath]: hiddenFile(c.hidden) }),
  );
}

function overridden(changes: FileChange[], by: FileChange[]): FileChange[] {
  return [...changes.filter(({ path }) => !by.some((other) => other.path === path)), ...by];
}

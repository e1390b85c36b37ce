import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { openCheckout } from "../../src/workspace/checkout.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { waitUntil } from "../../test/support/app-process.ts";
import type { BuiltCase } from "./build.ts";
import { type Env, execute, succeed } from "./shell.ts";
import { runPlainly } from "./soundness.ts";

export const PADDED_CASE = "qs-regression";
const PADDING = { packages: 400, filesEach: 100, bytesEach: 25_000 };
export const PADDING_NOTE = `${PADDING.packages} packages in node_modules, each of ${PADDING.filesEach} files of ${PADDING.bytesEach} random bytes`;

const REPEATS = 3;

/** Times are in seconds, and those that are repeated are medians. */
export interface CopyCost {
  project: string;
  overlays: boolean;
  /** The repository, with what is installed in it. */
  projectBytes: number;
  plainRun: number;
  open: number;
  /** To get a copy, start `true` in it and give it back. */
  firstCopy: number;
  furtherCopy: number;
  /** The same, with the command in place of `true`. */
  copyAndRun: number;
  /** All that Lateral has on the disk while it lends one copy. */
  copyBytes: number;
  bytesAfterRun: number;
}

export function padDependencies({ repository }: BuiltCase): void {
  for (let at = 0; at < PADDING.packages; at++) {
    const folder = join(repository, `node_modules/padding-${at}`);
    mkdirSync(folder);
    for (let file = 0; file < PADDING.filesEach; file++)
      writeFileSync(join(folder, `${file}.js`), randomBytes(PADDING.bytesEach));
  }
}

export async function measureCopies(
  project: string,
  built: BuiltCase,
  overlays: boolean,
  folder: string,
): Promise<CopyCost> {
  const { repository, command } = built;
  await using cleanup = new AsyncDisposableStack();
  // Lateral's files then lie in a folder of their own, whose size can be taken.
  const scratch = mkdtempSync(join(folder, "scratch-"));
  cleanup.adopt(tmpdir(), (usual) => void Object.assign(process.env, { TMPDIR: usual }));
  process.env.TMPDIR = scratch;
  // A large copy is removed in the background, which would slow whatever is measured next.
  cleanup.defer(
    async () => void (await waitUntil(() => readdirSync(scratch).length === 0, Date.now() + 120_000)),
  );
  const env = overlays ? built.env : withoutOverlays(built.env, folder);

  const opening = performance.now();
  const checkout = cleanup.adopt(await openCheckout({ cwd: repository }), (it) => it.close());
  const options = {
    command,
    env,
    timeoutMs: 600_000,
    sandbox: true,
    network: false,
    passEnv: [],
    sandboxPaths: [],
  };
  const workspace = cleanup.adopt(await openWorkspace(checkout, options), (it) => it.close());
  const open = (performance.now() - opening) / 1000;
  if (!workspace.sandboxed) throw new Error(`Copies cannot be measured: ${workspace.warnings.join(" ")}`);

  /** The time that it takes to measure the disk is left out. */
  async function inCopy(
    argv: string[],
    exitCode: number | null,
  ): Promise<{ seconds: number; bytes: number }> {
    const started = performance.now();
    const disk = await workspace.withCopy({ commit: checkout.head, changes: [] }, async (copy) => {
      const ran = await copy.run(argv);
      if (ran.exitCode !== exitCode)
        throw new Error(
          `'${argv.join(" ")}' ended with ${ran.exitCode} in a copy of ${project}, not with ${exitCode}.`,
        );
      return diskUse(repository, scratch);
    });
    return { seconds: (performance.now() - started) / 1000 - disk.seconds, bytes: disk.scratch };
  }

  const first = await inCopy(["true"], 0);
  const rounds = [];
  // Taking turns spreads the machine's other load over all three.
  for (let round = 0; round < REPEATS; round++) {
    const plain = runPlainly(built);
    rounds.push({ plain, full: await inCopy(command, plain.status), empty: await inCopy(["true"], 0) });
  }
  return {
    project,
    overlays,
    projectBytes: diskUse(repository, scratch).repository,
    plainRun: median(rounds.map(({ plain }) => plain.seconds)),
    open,
    firstCopy: first.seconds,
    furtherCopy: median(rounds.map(({ empty }) => empty.seconds)),
    copyAndRun: median(rounds.map(({ full }) => full.seconds)),
    copyBytes: first.bytes,
    bytesAfterRun: median(rounds.map(({ full }) => full.bytes)),
  };
}

/** One `du` counts a file once, so what a copy shares with the repository by a hard link costs nothing. */
function diskUse(
  repository: string,
  scratch: string,
): { repository: number; scratch: number; seconds: number } {
  // It cannot enter an overlay's work folder unless it is root, and then fails although its sums are right.
  const { stdout, seconds } = execute(["du", "-sk", repository, scratch], repository, process.env);
  const [first = 0, second = 0] = stdout.split("\n").map((line) => Number.parseInt(line, 10) * 1024);
  return { repository: first, scratch: second, seconds };
}

/** Puts a bubblewrap first on the path that refuses overlays, as those before 0.11 do. */
function withoutOverlays(env: Env, folder: string): Env {
  const bin = mkdtempSync(join(folder, "old-bubblewrap-"));
  const real = succeed(["sh", "-c", "command -v bwrap"], bin, env).trim();
  const script = `#!/bin/sh\ncase "$*" in *--overlay-src*) exit 1;; esac\nunset PWD\nexec '${real}' "$@"\n`;
  writeFileSync(join(bin, "bwrap"), script, { mode: 0o755 });
  return { ...env, PATH: bin + delimiter + env.PATH };
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

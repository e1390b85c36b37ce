import { BRANCH, type BuiltCase } from "./build.ts";
import { execute, git } from "./shell.ts";

export interface PlainRun {
  status: number | null;
  log: string;
  seconds: number;
}

export interface Soundness {
  /** Empty for a sound case. */
  flaws: string[];
  /** One for each push. */
  reds: PlainRun[];
}

/** Runs the command in the working tree, with no Lateral and no sandbox. */
export function runPlainly({ repository, command, env }: BuiltCase): PlainRun {
  const { status, stdout, seconds } = execute(
    ["sh", "-c", 'exec "$@" 2>&1', "sh", ...command],
    repository,
    env,
  );
  return { status, log: stdout, seconds };
}

export function runWithPatch(built: BuiltCase, patch: string): PlainRun {
  git(built.repository, ["apply", "--index"], patch);
  const ran = runPlainly(built);
  git(built.repository, ["reset", "--hard"]);
  return ran;
}

/** Ends on the last push, with what a run of it has built, as its author would have it. */
export function proveSound(built: BuiltCase, symptom: RegExp): Soundness {
  const runAt = (sha: string): PlainRun => {
    git(built.repository, ["switch", "--detach", sha]);
    return runPlainly(built);
  };
  const greens = { "the true fix": runWithPatch(built, built.trueFix), main: runAt(built.base) };
  const reds = built.pushes.map(({ sha }) => runAt(sha));
  git(built.repository, ["switch", BRANCH]);
  const litter = git(built.repository, ["status", "--porcelain"]);

  const flaws = [
    ...Object.entries(greens)
      .filter(([, { status, log }]) => status !== 0 || symptom.test(log))
      .map(([what, { log }]) => `${what} is red, or shows ${symptom}:\n${log.slice(-2000)}`),
    ...reds.flatMap(({ status, log }, at) =>
      status && symptom.test(log) ? [] : `push ${at + 1} does not fail with ${symptom}:\n${log.slice(-2000)}`,
    ),
    ...(litter ? [`the command changes files that git does not ignore:\n${litter}`] : []),
  ];
  return { flaws, reds };
}

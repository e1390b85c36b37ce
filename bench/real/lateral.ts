import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { type BuiltCase, treeAfter } from "./build.ts";
import { execute } from "./shell.ts";

const failures = z.array(z.object({ id: z.string() }));
const triageSchema = z.object({ directive: z.string(), pushes: z.array(z.object({ failures })) });
const gateSchema = z.object({ verdict: z.string(), reason: z.string(), caveats: z.array(z.string()) });
const runSchema = z.object({
  reason: z.string(),
  suggestions: z.array(z.object({ title: z.string(), patch: z.string(), personas: z.array(z.string()) })),
  discarded: z.array(z.object({ title: z.string(), verdict: z.string(), reason: z.string() })),
  findings: z.array(z.object({ persona: z.string(), text: z.string() })),
  warnings: z.array(z.string()),
  failures: failures.optional(),
});

export type RunAnswer = z.infer<typeof runSchema>;

/** `error` is what the CLI printed where it gave no JSON. */
type Reply<T> = { seconds: number } & ({ answer: T } | { error: string });

export interface Trial {
  /** What `lateral triage` makes of the three plain logs. */
  directive: string;
  /** Null if the failure was reproduced. */
  notReproduced: string | null;
  /** False for a CLI whose `run` does not name its failures. */
  failuresCompared: boolean;
  suggested: "the true fix" | "another fix" | "nothing";
  /** Whether a suggestion came from a tool's own fix, which is credited to the Hacker. */
  fixedByCommand: boolean;
  /** Null if the true fix was verified. */
  notVerified: string | null;
  run: Reply<RunAnswer>;
  gate: Reply<z.infer<typeof gateSchema>>;
}

/** Drives the CLI as a user would. `logs` are those of the plain runs, and are saved in `folder`. */
export function tryLateral(cli: string, built: BuiltCase, logs: string[], folder: string): Trial {
  function ask<T>(schema: z.ZodType<T>, [verb = "", ...args]: string[], input?: string): Reply<T> {
    const command = [process.execPath, cli, verb, "--json", ...args];
    const { status, stdout, stderr, seconds } = execute(command, built.repository, built.env, input);
    return (status === 0 || status === 1) && stdout !== ""
      ? { seconds, answer: schema.parse(JSON.parse(stdout)) }
      : { seconds, error: `exit status ${status}: ${stderr.trim().slice(-1000)}` };
  }

  const paths = logs.map((log, at) => {
    const path = join(folder, `push-${at + 1}.log`);
    writeFileSync(path, log);
    return path;
  });
  const triage = ask(triageSchema, ["triage", ...paths]);
  if ("error" in triage) throw new Error(`lateral triage ended with ${triage.error}`);
  const plainIds = triage.answer.pushes.at(-1)?.failures.map(({ id }) => id) ?? [];
  const run = ask(runSchema, ["run", "--", ...built.command]);
  const gate = ask(gateSchema, ["gate", "--patch", "-", "--", ...built.command], built.trueFix);

  const trees = "error" in run ? [] : run.answer.suggestions.map(({ patch }) => treeAfter(built, patch));
  const isTrueFix = trees.includes(treeAfter(built, built.trueFix));
  return {
    directive: triage.answer.directive,
    notReproduced: "error" in run ? run.error : whyNotReproduced(run.answer, plainIds),
    failuresCompared: "answer" in run && run.answer.failures !== undefined,
    suggested: isTrueFix ? "the true fix" : trees.length > 0 ? "another fix" : "nothing",
    fixedByCommand:
      "answer" in run && run.answer.suggestions.some(({ personas }) => personas.includes("hacker")),
    notVerified:
      "error" in gate
        ? gate.error
        : gate.answer.verdict === "verified"
          ? null
          : `${gate.answer.verdict}: ${gate.answer.reason}`,
    run,
    gate,
  };
}

export function whyNotReproduced(run: RunAnswer, plainIds: string[]): string | null {
  const warning = run.warnings.find((text) => /sandbox|bubblewrap/i.test(text));
  if (warning !== undefined) return warning;
  // The experiments run only once the control has failed as the first run did, and one always reports on the base.
  if (run.findings.length === 0) return `no experiment ran: ${run.reason}`;
  const ids = run.failures?.map(({ id }) => id) ?? plainIds;
  const differing = new Set(ids).symmetricDifference(new Set(plainIds));
  return differing.size === 0
    ? null
    : `only one of the plain run and the sandbox has: ${[...differing].join("; ")}`;
}

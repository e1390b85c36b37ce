import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { oneLine } from "../../src/core/text.ts";
import { type Case, type Project, treesOf } from "./project.ts";
import { ROOT, type Run, run, Workspace } from "./workspace.ts";

const Answer = z.object({
  verdict: z.enum(["verified", "failed", "rejected", "inconclusive"]),
  reason: z.string(),
});

export interface Outcome {
  /** `unsound` is a case that does not turn its command from red to green, or that the gate gave no verdict on. */
  result: "verified" | "policy" | "evidence" | "unsound";
  reason: string;
}

const provenRed = new Set<string>();

function inWorkspace<T>(work: (workspace: Workspace, scratch: string) => T): T {
  const scratch = mkdtempSync(join(tmpdir(), "gate-bench-"));
  try {
    return work(new Workspace(join(scratch, "project")), scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function lastWords({ stdout, stderr }: Run): string {
  return oneLine(`${stdout.slice(-300)} ${stderr.slice(-300)}`, 600);
}

/** Why the project cannot be run on this machine, if it cannot. */
export function whyUnavailable({ needs, files, prepare, command }: Project): string | undefined {
  const missing = needs.find((probe) => run(probe, ROOT).status !== 0);
  if (missing) return `\`${missing.join(" ")}\` fails, so its toolchain seems to be missing`;
  return inWorkspace((workspace) => {
    workspace.lay(files);
    const healthy = run(prepare ?? command, workspace.folder);
    return healthy.status === 0 ? undefined : `its base is not green: ${lastWords(healthy)}`;
  });
}

/** Proves without Lateral that the patch turns the command green, then asks the gate. */
export function tryCase(project: Project, sample: Case): Outcome {
  const { command = project.command } = sample;
  const { head, patched } = treesOf(project, sample);
  return inWorkspace((workspace, scratch): Outcome => {
    workspace.commit(project.files);
    workspace.git("switch", "--create", "change");
    workspace.commit(head);
    const redKey = JSON.stringify([head, command]);
    if (!provenRed.has(redKey) && !run(command, workspace.folder).status) {
      return { result: "unsound", reason: "The command is not red without the patch." };
    }
    provenRed.add(redKey);

    workspace.lay(patched);
    const patchFile = join(scratch, "change.patch");
    writeFileSync(patchFile, workspace.git("diff", "--cached", "--no-color", "--no-ext-diff"));
    const green = run(command, workspace.folder);
    if (green.status !== 0)
      return { result: "unsound", reason: `The command is red with the patch: ${lastWords(green)}` };

    workspace.lay(head);
    const lateral = [process.execPath, join(ROOT, "src/entry/cli/main.ts")];
    const gate = run(
      [...lateral, "gate", "--json", "--patch", patchFile, "--base", "main", "--", ...command],
      workspace.folder,
    );
    if (!gate.stdout.startsWith("{"))
      return { result: "unsound", reason: `The gate gave no verdict: ${lastWords(gate)}` };
    const { verdict, reason } = Answer.parse(JSON.parse(gate.stdout));
    if (verdict === "verified") return { result: "verified", reason };
    const isByPolicy = verdict === "rejected" && /^\S+:\d+ /.test(reason);
    return { result: isByPolicy ? "policy" : "evidence", reason: `${verdict}: ${reason}` };
  });
}

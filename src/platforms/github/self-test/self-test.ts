import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { Config } from "../../../core/config.ts";
import type { Sha } from "../../../core/history.ts";
import { type Api, orNullOn } from "../api.ts";
import { createCommit, fetchRef } from "../commits.ts";
import type { Checkup } from "../setup/checkup.ts";
import { SWEEP_FILE, TRIAGE_FILE } from "../setup/workflows.ts";
import { type Patience, tryGate } from "./gate-run.ts";
import { line, troubleWith } from "./lines.ts";

/** With the other lines, the self-test then takes about two minutes. */
export const GATE_WAIT_SECONDS = 90;

export interface SelfTest extends Patience {
  api: Api;
  config: Config;
  /** Has something closed even if the process is told to stop. */
  keep(resource: { close(): Promise<void> }): unknown;
}

const repositorySchema = z.object({ default_branch: z.string() });

/** Does on the default branch what a round does for a patch, and says of each step what keeps it from working. */
export async function selfTest(test: SelfTest): Promise<Checkup[]> {
  const { api, config } = test;
  const name = `${api.name.owner}/${api.name.repo}`;
  let base: { branch: string; tip: Sha };
  try {
    const { default_branch: branch } = await api.get("", {}, repositorySchema);
    base = { branch, tip: await fetchRef(api, `heads/${branch}`) };
  } catch (error) {
    return [line("github", "problem", `${name} cannot be read.`, troubleWith(error, "contents: read"))];
  }
  const access = await checkEnabled(api, name, [TRIAGE_FILE, SWEEP_FILE, config.gateWorkflow]);

  const key = `self-test-${randomBytes(4).toString("hex")}`;
  const ref = `${config.gate === "dispatch" ? "heads/" : ""}lateral/${key}`;
  const remove = (): Promise<unknown> => api.write("DELETE", "/git/refs/{ref}", { ref }, z.unknown());
  let [sha, exists] = [base.tip, false];
  let scratch = line("ref", "ok", `refs/${ref} was created and deleted.`);
  try {
    const commit = await createCommit(api, base.tip, [], "Lateral self-test [skip ci]");
    await api.postOnce("/git/refs", { ref: `refs/${ref}`, sha: commit }, z.unknown());
    [sha, exists] = [commit, true];
    test.keep({ close: async () => void (exists && (await remove().catch(() => undefined))) });
  } catch (error) {
    const remedy = "If a ruleset restricts the creation of refs, let it leave out lateral/**.";
    scratch = line(
      "ref",
      "problem",
      "A scratch ref cannot be created.",
      troubleWith(error, "contents: write", remedy),
    );
  }

  const gate =
    config.gate === "dispatch"
      ? [line("run", "note", "With `gate: dispatch`, no run was started, since it would get your secrets.")]
      : await tryGate(api, { file: config.gateWorkflow, branch: base.branch, key, sha }, test);

  if (exists) {
    await remove().catch((error: unknown) => {
      const remedy = "If a ruleset restricts the deletion of refs, let it leave out lateral/**.";
      const byHand = `Remove this one with \`git push origin :refs/${ref}\`.`;
      scratch = line(
        "ref",
        "problem",
        "A scratch ref cannot be deleted.",
        troubleWith(error, "contents: write", remedy),
        byHand,
      );
    });
    exists = false;
  }
  return [access, scratch, ...gate];
}

async function checkEnabled(api: Api, name: string, files: string[]): Promise<Checkup> {
  const remedies: string[] = [];
  try {
    for (const workflow_id of files) {
      const reply = api.get(
        "/actions/workflows/{workflow_id}",
        { workflow_id },
        z.object({ state: z.string() }),
      );
      const { state = "active" } = (await orNullOn([404], reply)) ?? {};
      if (state.startsWith("disabled"))
        remedies.push(
          `Its state is ${state}. Enable it in the Actions tab, or run \`gh workflow enable ${workflow_id}\`.`,
        );
    }
  } catch (error) {
    return line(
      "github",
      "problem",
      `The workflows of ${name} cannot be read.`,
      troubleWith(error, "actions: read"),
    );
  }
  return remedies.length > 0
    ? line("github", "problem", "GitHub has disabled a workflow of Lateral's.", ...remedies)
    : line("github", "ok", `${name} can be read, and no workflow of Lateral's is disabled.`);
}

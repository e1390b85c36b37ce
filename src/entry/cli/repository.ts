import { readdir } from "node:fs/promises";
import type { ConfigResult } from "../../core/config.ts";
import { otherCiIn } from "../../platforms/github/setup/other-ci.ts";
import type { WorkflowFiles } from "../../platforms/github/setup/workflows.ts";
import { readLocalConfig } from "../../workspace/settings.ts";
import { findRoot, readWorkflowFiles, writeWorkflowFile } from "./workflow-files.ts";

export interface Repository {
  files: WorkflowFiles;
  /** The names of its CI systems besides GitHub Actions. */
  otherCi: string[];
  config: ConfigResult;
  write(name: string, text: string): Promise<void>;
}

/** Reads the workflows and the config of the repository that holds the current folder. */
export async function readRepository(): Promise<Repository> {
  const root = await findRoot(process.cwd());
  const config = await readLocalConfig(root);
  return {
    files: await readWorkflowFiles(root),
    otherCi: otherCiIn(await readdir(root)),
    config,
    write: (name, text) => writeWorkflowFile(root, name, text),
  };
}

import type { ConfigResult } from "../../core/config.ts";
import type { WorkflowFiles } from "../../platforms/github/setup/workflows.ts";
import { readLocalConfig } from "../../workspace/settings.ts";
import { findRoot, readWorkflowFiles, writeWorkflowFile } from "./workflow-files.ts";

export interface Repository {
  files: WorkflowFiles;
  config: ConfigResult;
  write(name: string, text: string): Promise<void>;
}

/** Reads the workflows and the config of the repository that holds the current folder. */
export async function readRepository(): Promise<Repository> {
  const root = await findRoot(process.cwd());
  const config = await readLocalConfig(root);
  return {
    files: await readWorkflowFiles(root),
    config,
    write: (name, text) => writeWorkflowFile(root, name, text),
  };
}

import { readLocalConfig } from "../adapters/local/ports/config.ts";
import { SetupError } from "../adapters/local/setup-error.ts";
import { findRoot, readWorkflowFiles, writeWorkflowFile } from "../adapters/local/workflow-files.ts";
import { CONFIG_PATH, type Config, type ConfigResult } from "../core/config.ts";
import type { WorkflowFiles } from "../setup/workflows.ts";
import { UsageError } from "./exit.ts";

export interface WorkflowSession {
  files: WorkflowFiles;
  config: ConfigResult;
  /** Throws where the config is invalid. */
  validConfig(): Config;
  write(name: string, text: string): Promise<void>;
}

/** Reads the workflows and the config of the repository that holds the current folder. */
export async function withWorkflows<T>(work: (session: WorkflowSession) => Promise<T>): Promise<T> {
  try {
    const root = await findRoot(process.cwd());
    const config = await readLocalConfig(root);
    return await work({
      files: await readWorkflowFiles(root),
      config,
      validConfig() {
        if (config.ok) return config.config;
        throw new UsageError(`${CONFIG_PATH} is invalid. ${config.problems.join(" ")}`);
      },
      write: (name, text) => writeWorkflowFile(root, name, text),
    });
  } catch (error) {
    throw error instanceof SetupError ? new UsageError(error.message) : error;
  }
}

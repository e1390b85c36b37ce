import { lstat, mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { SetupError } from "../../core/setup-error.ts";
import { decodeText } from "../../core/text.ts";
import { WORKFLOW_FOLDER, type WorkflowFiles } from "../../platforms/github/setup/workflows.ts";

const MAX_FILE_BYTES = 5_000_000;

/** The top of the checkout that holds `folder`. Git is not asked, so a source archive serves too. */
export async function findRoot(folder: string): Promise<string> {
  let withWorkflows: string | undefined;
  for (let path = folder; ; path = dirname(path)) {
    if (await exists(join(path, ".git"))) return path;
    if (await exists(join(path, WORKFLOW_FOLDER))) withWorkflows ??= path;
    if (path !== dirname(path)) continue;
    if (withWorkflows) return withWorkflows;
    throw new SetupError(`'${folder}' is not in a repository. Run Lateral in a checkout.`);
  }
}

/** What is no regular file of a workflow's size reads as empty, and so as no valid workflow. */
export async function readWorkflowFiles(root: string): Promise<WorkflowFiles> {
  const folder = join(root, WORKFLOW_FOLDER);
  const files = new Map<string, string>();
  if (!(await exists(folder))) return files;
  try {
    for (const name of (await readdir(folder)).filter((name) => /\.ya?ml$/.test(name))) {
      const file = await stat(join(folder, name)).catch(() => null);
      const isReadable = file?.isFile() && file.size <= MAX_FILE_BYTES;
      const text = isReadable ? decodeText(await readFile(join(folder, name))) : "";
      files.set(name, text.replace(/\r\n?/g, "\n"));
    }
  } catch (error) {
    throw new SetupError(
      `${WORKFLOW_FOLDER} cannot be read (${codeOf(error)}). Check its type and permissions.`,
    );
  }
  return files;
}

export async function writeWorkflowFile(root: string, name: string, text: string): Promise<void> {
  const path = join(root, WORKFLOW_FOLDER, name);
  try {
    await mkdir(dirname(path), { recursive: true });
    // Writing through a link would change some other file.
    if ((await lstat(path).catch(() => null))?.isSymbolicLink()) await rm(path);
    await writeFile(path, text);
  } catch (error) {
    throw new SetupError(
      `${WORKFLOW_FOLDER}/${name} cannot be written (${codeOf(error)}). Check its type and permissions.`,
    );
  }
}

async function exists(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => null)) !== null;
}

function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : String(error);
}

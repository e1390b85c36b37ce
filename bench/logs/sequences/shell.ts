import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";

export interface Project {
  files: Record<string, string>;
  command: string;
}

/** Runs the command in a new temporary folder, with both of its outputs in one stream as in a CI log. */
export async function run(
  { files, command }: Project,
  env: NodeJS.ProcessEnv = process.env,
): Promise<{ failed: boolean; output: string }> {
  const cwd = await mkdtemp(join(tmpdir(), "push-"));
  try {
    for (const [path, content] of Object.entries(files)) {
      await mkdir(dirname(join(cwd, path)), { recursive: true });
      await writeFile(join(cwd, path), content);
    }
    const child = spawn("bash", ["-ec", `exec 2>&1\n${command}`], {
      cwd,
      env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
    return { failed: status !== 0, output };
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

export async function failingOutput(project: Project, env?: NodeJS.ProcessEnv): Promise<string> {
  const { failed, output } = await run(project, env);
  if (!failed) throw new Error(`\`${project.command}\` was meant to fail, but it passed:\n${output}`);
  return output;
}

export async function succeeds(command: string): Promise<boolean> {
  return !(await run({ files: {}, command })).failed;
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../../core/setup-error.ts";
import { oneLine } from "../../core/text.ts";
import { orNull, putFile } from "../files.ts";

export interface GitOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  /** Git is stopped once it has printed this much. */
  maxBytes?: number;
  signal: AbortSignal;
}

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

export type Setting = [key: string, value: string];

/** Makes git take every file as the bytes that it is, whatever `.gitattributes` says. */
export const NO_CONVERSIONS = "* -text -filter -ident !eol !working-tree-encoding !diff\n";

const running = new Map<Promise<unknown>, AbortSignal>();

/** Resolves when every git that was started under the signal has ended. */
export async function gitHasEnded(signal: AbortSignal): Promise<void> {
  await Promise.allSettled([...running].filter(([, under]) => under === signal).map(([closed]) => closed));
}

/** Git with a fixed folder and environment. */
export class Git {
  readonly #defaults: GitOptions;

  constructor(defaults: GitOptions) {
    this.#defaults = defaults;
  }

  with(options: Partial<GitOptions>): Git {
    return new Git({ ...this.#defaults, ...options, env: { ...this.#defaults.env, ...options.env } });
  }

  /** Settles only once git has ended, even when it is aborted. */
  async attempt(args: string[], input?: string | Uint8Array): Promise<GitResult> {
    const { cwd, env, signal, maxBytes = Number.POSITIVE_INFINITY } = this.#defaults;
    signal.throwIfAborted();
    // In a group of its own, so that its filters end with it.
    const child = spawn("git", args, { cwd, env, detached: true });
    const kill = (): void => void orNull(() => child.pid && process.kill(-child.pid, "SIGKILL"));
    const chunks: Buffer[] = [];
    let bytes = 0;
    let stderr = "";
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > maxBytes) kill();
    });
    child.stderr.on("data", (chunk: Buffer) => {
      if (stderr.length < 10_000) stderr += chunk;
    });
    // Git may exit without reading its input; the exit code says whether that mattered.
    child.stdin.on("error", () => undefined).end(input);
    const closed = once(child, "close");
    running.set(closed, signal);
    signal.addEventListener("abort", kill);
    try {
      const [code] = await closed;
      signal.throwIfAborted();
      return { ok: code === 0, stdout: Buffer.concat(chunks), stderr };
    } catch (error) {
      const isMissing = (error as NodeJS.ErrnoException | null)?.code === "ENOENT";
      throw isMissing ? new SetupError("git was not found. Install it, or add it to PATH.") : error;
    } finally {
      signal.removeEventListener("abort", kill);
      running.delete(closed);
    }
  }

  async bytes(args: string[], input?: string | Uint8Array): Promise<Buffer> {
    const { ok, stdout, stderr } = await this.attempt(args, input);
    if (ok) return stdout;
    throw new SetupError(
      `git ${args[0]} failed: ${complaint(stderr)}. Check the repository and the free disk space.`,
    );
  }

  async text(args: string[], input?: string | Uint8Array): Promise<string> {
    return (await this.bytes(args, input)).toString().replace(/\n$/, "");
  }

  /** Null when git says no. */
  async answer(args: string[]): Promise<string | null> {
    const { ok, stdout } = await this.attempt(args);
    return ok ? stdout.toString().replace(/\n$/, "") : null;
  }
}

/** Git that knows nothing of the user's settings, hooks or repository. */
export function isolatedGit(cwd: string, signal: AbortSignal): Git {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  const isolation = {
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ATTR_NOSYSTEM: "1",
    LC_ALL: "C",
  };
  return new Git({ cwd, signal, env: { ...Object.fromEntries(inherited), ...isolation } });
}

/** What `git init` makes, without its templates and hooks. */
export function makeGitDir(path: string, hash: string, settings: Setting[], attributes: string): void {
  for (const folder of ["objects/info", "objects/pack", "refs"])
    mkdirSync(join(path, folder), { recursive: true });
  const all: Setting[] = [
    ["core.repositoryformatversion", hash === "sha1" ? "0" : "1"],
    ...(hash === "sha1" ? [] : [["extensions.objectformat", hash] satisfies Setting]),
    ["core.compression", "1"],
    ["gc.auto", "0"],
    ["maintenance.auto", "false"],
    ...settings,
  ];
  putFile(join(path, "config"), all.map(settingText).join(""));
  putFile(join(path, "HEAD"), "ref: refs/heads/lateral\n");
  putFile(join(path, "info/attributes"), attributes);
}

function settingText([key, value]: Setting): string {
  const [section, ...rest] = key.split(".");
  const name = rest.pop();
  return `[${section}${rest.length > 0 ? ` ${quoted(rest.join("."))}` : ""}]\n${name} = ${quoted(value)}\n`;
}

/** As git reads a setting, or a path on a line of its own. */
export function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

export function records(output: Buffer, encoding: "utf8" | "latin1" = "utf8"): string[] {
  return output.toString(encoding).split("\0").slice(0, -1);
}

export function nulEnded(items: string[], encoding: "utf8" | "latin1" = "utf8"): Buffer {
  return Buffer.from(items.map((item) => `${item}\0`).join(""), encoding);
}

export function complaint(stderr: string): string {
  const lines = stderr.split("\n");
  const line = lines.find((text) => /^(?:fatal|error): /.test(text)) ?? lines[0] ?? "";
  return oneLine(line.replace(/^(?:fatal|error): /, "").replace(/\.$/, ""), 200);
}

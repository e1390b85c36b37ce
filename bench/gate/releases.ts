import { cpSync, mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { z } from "zod";
import { hasTestName } from "../../src/core/paths.ts";
import { cachedFolder, keyOf } from "../real/cache.ts";
import type { Language, Project } from "../real/projects.ts";
import { type Env, execute, git, succeed } from "../real/shell.ts";
import { offlineEnv, onlineEnv, releaseOf, TOOLCHAINS } from "../real/toolchains.ts";
import { askGate, type Outcome, type Sample, withoutVerdict } from "./outcome.ts";

const COMMANDS: Record<Language, string[]> = {
  go: ["go", "test", "-count=1", "./..."],
  python: ["python", "-m", "pytest", "-o", "addopts=", "-o", "pythonpath=src ."],
  javascript: ["node", "node_modules/tape/bin/tape", "test{,/*}.js"],
  rust: ["cargo", "test", "--tests"],
};
const PYTEST = ["pytest==8.3.4", "iniconfig==2.0.0", "packaging==24.2", "pluggy==1.5.0"];
/** What packaging or a run writes, and the workflows, which no patch may touch. */
const LEFT_OUT = `PKG-INFO *.egg-info/ .cargo_vcs_info.json Cargo.toml.orig /Cargo.lock /.github/
  __pycache__/ .pytest_cache/ /node_modules/ /target/`.split(/\s+/);
/** A test of a bug may never end on the release that has it. */
const WITHIN_A_MINUTE = ["timeout", "60"];
const TIMED_OUT = 124;
const MOST_TEST_FILES = 4;

const listSchema = z.array(
  z.object({
    language: z.enum(["go", "python", "javascript", "rust"]),
    package: z.string(),
    command: z.array(z.string()).optional(),
    tools: z.array(z.string()).default([]),
    releases: z.record(z.string(), z.string()),
  }),
);

/** Each step from one listed release of a project to the next. */
export function releaseSamples(cache: string): Sample[] {
  const list = listSchema.parse(JSON.parse(readFileSync(join(import.meta.dirname, "releases.json"), "utf8")));
  return list.flatMap((entry) => {
    const name = entry.package.replace(/^\w+\.\w+\//, "").replaceAll("/", "-");
    const project = { ...entry, name, command: entry.command ?? COMMANDS[entry.language] };
    const versions = Object.keys(project.releases);
    return versions.slice(1).map((to, at): Sample => {
      const from = versions[at] ?? "";
      return {
        name: `${project.language} ${name} ${from} to ${to}`,
        kind: "release",
        judge: (cli) => judge(cli, project, [from, to], cache),
      };
    });
  });
}

/** The change takes the first of the later release's test files that fails. The patch is all the rest of that release. */
function judge(cli: string, project: Project, versions: string[], cache: string): Outcome {
  using work = mkdtempDisposableSync(join(tmpdir(), "gate-bench-"));
  const [folder, { command }] = [work.path, project];
  git(folder, ["init", "--initial-branch=main"]);
  mkdirSync(join(folder, ".git/info"));
  writeFileSync(join(folder, ".git/info/exclude"), LEFT_OUT.join("\n"));
  const [, later = ""] = versions.map((version) => {
    git(folder, ["rm", "-rq", "--ignore-unmatch", "."]);
    cpSync(releaseOf(project, version, cache), folder, { recursive: true });
    git(folder, ["add", "--all"]);
    git(folder, ["commit", "--allow-empty", "--message", `Release ${version}`]);
    return git(folder, ["rev-parse", "HEAD"]).trim();
  });
  const tests = git(folder, ["diff", "--name-only", "--no-renames", "--diff-filter=d", "-z", "HEAD^"])
    .split("\0")
    .filter((path) => hasTestName(path) || /^tests?\/[\w-]+\.(?:js|rs)$/.test(path));
  if (tests.length === 0) return withoutVerdict("unsound", "The later release changes no test.");

  const withTools = toolsFor(project, folder, cache);
  const plainRun = () =>
    execute([...WITHIN_A_MINUTE, ...command], folder, withTools(onlineEnv(project, cache)));
  const green = plainRun();
  if (green.status !== 0) return withoutVerdict("unsound", "The later release is red.", green);
  git(folder, ["reset", "--hard", "HEAD^"]);
  if (plainRun().status !== 0) return withoutVerdict("unsound", "The earlier release is red.");
  for (const test of tests.slice(0, MOST_TEST_FILES)) {
    git(folder, ["checkout", "--force", "-B", "change", "main"]);
    git(folder, ["checkout", later, "--", test]);
    git(folder, ["commit", "--message", "Test what the next release does"]);
    if ([0, TIMED_OUT].includes(plainRun().status ?? 0)) continue;
    const patch = git(folder, ["diff", "--binary", "HEAD", later]);
    return askGate(cli, folder, patch, command, withTools(offlineEnv(project, cache)));
  }
  return withoutVerdict("unsound", "The earlier release passes the later one's tests.");
}

/** Installs what the tests need, and gives the way to an environment that has it. */
function toolsFor(project: Project, folder: string, cache: string): (env: Env) => Env {
  const online = onlineEnv(project, cache);
  if (project.language === "javascript") TOOLCHAINS.javascript.install?.(project, folder, cache, online);
  if (project.language !== "python") return (env) => env;
  const tools = [...PYTEST, ...project.tools];
  const venv = cachedFolder(cache, keyOf("pytest", tools), (into) => {
    succeed(["python3", "-m", "venv", "."], into, online);
    succeed(["bin/pip", "install", "--no-deps", ...tools], into, online);
  });
  return (env) => ({ ...env, PATH: join(venv, "bin") + delimiter + env.PATH });
}

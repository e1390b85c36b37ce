// Takes real coding agents from three failed attempts to a verified fix, with a scripted model and the built dist/.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGES: Record<string, string> = {
  claude: "@anthropic-ai/claude-code",
  "claude-plugin": "@anthropic-ai/claude-code",
  codex: "@openai/codex",
  gemini: "@google/gemini-cli",
  copilot: "@github/copilot",
};

const root = join(import.meta.dirname, "..");
const prefix = join(root, ".cache/agents");
const modules = join(prefix, "node_modules");
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PACKAGES);
const packages = names.flatMap((name) => PACKAGES[name] ?? []);
if (packages.length < names.length) throw new Error(`Choose from ${Object.keys(PACKAGES).join(", ")}.`);

mkdirSync(prefix, { recursive: true });
execFileSync("npm", ["install", "--prefix", prefix, "--ignore-scripts", ...packages], { stdio: "inherit" });

for (const name of names) {
  const { version } = JSON.parse(readFileSync(join(modules, PACKAGES[name] ?? "", "package.json"), "utf8"));
  const namespaces = [
    "--unshare-net",
    "--unshare-pid",
    "--die-with-parent",
    "--bind",
    "/",
    "/",
    "--dev",
    "/dev",
    "--proc",
    "/proc",
  ];
  const story = [process.execPath, join(root, "test/agents/real/main.ts"), name, modules];
  const { status, error } = spawnSync("bwrap", [...namespaces, ...story], { stdio: "inherit" });
  if (error) throw new Error("bubblewrap is missing. Install it, since it keeps the agents off the network.");
  console.log(`${name} ${version} ${status === 0 ? "passed" : "FAILED"}`);
  if (status !== 0) process.exitCode = 1;
}

// Takes one real coding agent through the story. Agents call their makers, so this refuses to run where there is any
// network but loopback.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { GitRepo } from "../../support/git-repo.ts";
import { chatCompletions, type Dialect, generateContent, messages, responses } from "./dialects.ts";
import { mainStory, PROJECT, personaStory, type Step, type Story } from "./story.ts";

if (Object.keys(networkInterfaces()).some((name) => name !== "lo"))
  throw new Error("Run this under `bwrap --unshare-net`.");

const [name = "", modules = ""] = process.argv.slice(2);
const lateral = join(import.meta.dirname, "../../..");
const isPlugin = name === "claude-plugin";
const agent = isPlugin ? "claude" : name;
using repo = new GitRepo(PROJECT);
const [home, bin] = [join(repo.outside, "home"), join(repo.outside, "bin")];
for (const folder of [join(home, ".codex"), join(home, ".gemini"), bin])
  mkdirSync(folder, { recursive: true });
symlinkSync(join(lateral, "dist/cli.js"), join(bin, "lateral"));
process.env.TOOL_PREFIX = isPlugin ? "mcp__plugin_lateral_lateral__" : "mcp__lateral__";
process.env.SUBAGENT_TYPE = isPlugin ? "lateral:contrarian" : "general-purpose";

const main = mainStory((what) => console.log(`${name}: ${what}`), agent === "claude");
const lastIds = new Map<Story, string>();
let persona: Story | undefined;
let [steps, isOver, problem]: [number, boolean, unknown] = [0, false, null];

function nextStep(turns: unknown[], id: string): Step {
  const opening = JSON.stringify(turns[0]).replaceAll("\\", "");
  const isPersona = opening.includes("Work only in");
  if (isPersona) persona ??= personaStory(opening);
  const story = (isPersona && persona) || main;
  const all = JSON.stringify(turns);
  if (isPlugin && steps === 1 && !all.includes("Get past the check"))
    throw new Error("/lateral did not load.");
  const next = story.next(all.slice(all.indexOf(lastIds.get(story) ?? "")));
  lastIds.set(story, id);
  isOver ||= story === main && next.done === true;
  return next.value ?? { say: "Done." };
}

const server = createServer(async (request, response) => {
  const body = JSON.parse((await text(request)) || "{}");
  if (!body.stream && !request.url?.includes("alt=sse")) return void response.writeHead(404).end();
  const [turns, id] = [dialect.turnsIn(body), `step_${++steps}_`];
  let step: Step = { say: "Fine." };
  try {
    if (turns && !problem) step = nextStep(turns, id);
  } catch (error) {
    problem = error;
  }
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of dialect.events(step, id))
    response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  response.end(dialect === chatCompletions ? "data: [DONE]\n\n" : "");
}).listen(0, "127.0.0.1");
await once(server, "listening");
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

const TASK = "Make the tests pass.";
const AGENTS: Record<string, { dialect: Dialect; argv: string[]; env: Record<string, string> }> = {
  claude: {
    dialect: messages,
    argv: [
      join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
      ...["-p", isPlugin ? "/lateral" : TASK, "--allowedTools", `Bash,Agent,${process.env.TOOL_PREFIX}*`],
      ...[
        "--add-dir",
        "/tmp",
        "--permission-mode",
        "acceptEdits",
        ...(isPlugin ? ["--plugin-dir", lateral] : []),
      ],
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "scripted",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  },
  codex: {
    dialect: responses,
    argv: [
      join(modules, ".bin/codex"),
      "exec",
      "--dangerously-bypass-hook-trust",
      "--dangerously-bypass-approvals-and-sandbox",
      TASK,
    ],
    env: {},
  },
  gemini: {
    dialect: generateContent,
    argv: [
      join(modules, ".bin/gemini"),
      "--yolo",
      "--include-directories",
      "/tmp",
      "-m",
      "gemini-2.5-pro",
      "-p",
      TASK,
    ],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "scripted", GEMINI_CLI_TRUST_WORKSPACE: "true" },
  },
  copilot: {
    dialect: chatCompletions,
    argv: [join(modules, ".bin/copilot"), "--allow-all", "-p", TASK],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_MODEL: "scripted",
      COPILOT_ALLOW_ALL: "true",
    },
  },
};
writeFileSync(
  join(home, ".codex/config.toml"),
  `model = "scripted"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "${url}"
[projects."${repo.root}"]
trust_level = "trusted"
`,
);
const geminiSettings = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
};
writeFileSync(join(home, ".gemini/settings.json"), JSON.stringify(geminiSettings));

const { dialect, argv, env: own } = AGENTS[agent];
const env = { HOME: home, PATH: `${bin}:${dirname(process.execPath)}:${process.env.PATH}`, ...own };
if (isPlugin) {
  const hooks = [{ type: "command", command: "lateral hook claude --hold" }];
  repo.write({ ".claude/settings.json": JSON.stringify({ hooks: { Stop: [{ hooks }] } }) });
} else execFileSync("lateral", ["init", "--agent", agent, "--hold"], { cwd: repo.root, env });
repo.commit("Set up Lateral");

const child = spawn(argv[0], argv.slice(1), {
  cwd: repo.root,
  env,
  stdio: ["ignore", "pipe", "pipe"],
  timeout: 600_000,
});
const printed = await Promise.all([text(child.stdout), text(child.stderr)]);
server.close().closeAllConnections();
if (problem || !isOver) {
  console.error(printed.join("\n").slice(-3_000), problem ?? `${name} stopped before the end of the story.`);
  process.exitCode = 1;
}

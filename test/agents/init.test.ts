import { readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import * as toml from "smol-toml";
import { expect, test } from "vitest";
import { pluginFiles } from "../../scripts/plugin.ts";
import { AGENTS } from "../../src/core/agent.ts";
import { builtInPersonas } from "../../src/library/built-in-personas.ts";
import { callLateral } from "../cli/call.ts";
import { kept } from "../cli/local.ts";
import { type Files, GitRepo } from "../support/git-repo.ts";

function project(files: Files = {}) {
  const repo = kept(new GitRepo()).write({ "bin/lateral": "", ...files });
  const init = (...args: string[]) =>
    callLateral(repo.path("bin"), ["init", "--agent", ...args], { PATH: repo.path("bin") });
  return { repo, init };
}

test.each(AGENTS)("%s is set up once, and the stop hook only on request", async (agent) => {
  const { repo, init } = project();
  const { files } = JSON.parse((await init(agent, "--json")).stdout);
  const text = () => files.map(({ path }) => repo.read(path)).join("");
  expect(text()).toMatch(new RegExp(`"lateral hook ${agent}".*"mcp"`, "s"));
  expect(text()).not.toContain("--hold");
  await init(agent, "--hold");
  expect(text().match(/--hold/g)).toHaveLength(1);
  const before = repo.state();
  expect((await init(agent)).stdout).toMatch(/^(?:unchanged .*\n)+$/);
  await init(agent, "--hold");
  expect(repo.state()).toEqual(before);
});

test("settings that are there stay, with their comments, mark, indentation and line ends", async () => {
  const mine =
    '\uFEFF{\r\n\t// Mine\r\n\t"theme": "x",\r\n\t"hooks": { "AfterTool": [{ "matcher": "a" },] }\r\n}\r\n';
  const config = '# Mine\nmodel = "m"\n[mcp_servers.other]\ncommand = "o"';
  const server = '{"mcpServers":{"lateral":{"command":"lateral","args":["mcp","--network"]}}}';
  const { repo, init } = project({
    ".gemini/settings.json": mine,
    ".codex/config.toml": config,
    ".mcp.json": server,
  });
  expect((await init("Gemini,codex,claude")).code).toBe(0);
  const text = repo.read(".gemini/settings.json");
  expect(text).toMatch(/^\uFEFF\{\r\n\t\/\/ Mine\r\n/);
  expect(text).not.toMatch(/[^\r]\n|^ /m);
  expect(parse(text.slice(1))).toEqual({
    theme: "x",
    hooks: {
      AfterTool: [
        { matcher: "a" },
        {
          matcher: "run_shell_command",
          hooks: [{ type: "command", command: "lateral hook gemini", timeout: 10_000 }],
        },
      ],
    },
    mcpServers: { lateral: { command: "lateral", args: ["mcp"] } },
  });
  expect(repo.read(".codex/config.toml").startsWith(config)).toBe(true);
  expect(Object.keys(toml.parse(repo.read(".codex/config.toml")).mcp_servers)).toEqual(["other", "lateral"]);
  expect(repo.read(".mcp.json")).toBe(server);
});

test.each([
  ["claude", { ".mcp.json": "{\n,," }, ".mcp.json cannot be added to: it is not valid JSON (line 2)"],
  ["claude", { ".claude/settings.json": "[]" }, "its top level is not an object"],
  ["claude", { ".claude/settings.json": '{"hooks":{"PostToolUse":{}}}' }, "hooks.PostToolUse is not a list"],
  ["cursor", { ".cursor/mcp.json": Buffer.from("\uFEFF{}", "utf16le") }, "it is not UTF-8"],
  ["codex", { ".codex/config.toml": "a = " }, "not valid TOML"],
  ["codex", { ".codex/config.toml": "mcp_servers = {}" }, "written inline"],
  ["vim", {}, "Choose from claude, codex"],
])("%s: unusable input %# changes nothing", async (agent, files, words) => {
  const { repo, init } = project(files);
  const before = repo.state();
  expect(await init(agent)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  expect(repo.state()).toEqual(before);
});

test("the plugin's subagents are the personas", () => {
  for (const [path, text] of Object.entries(pluginFiles())) expect(readFileSync(path, "utf8")).toBe(text);
  for (const { name, prompt } of builtInPersonas())
    expect(readFileSync(`agents/${name}.md`, "utf8")).toContain(prompt);
});

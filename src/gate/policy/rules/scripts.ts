import { CHECK_TOOL } from "../commands.ts";
import { firstChangedLine } from "../edited-file.ts";
import type { Finding, Submission } from "../rule.ts";
import { type Command, isCheck } from "../shell.ts";
import { readTasks } from "../tasks.ts";
import { DESELECTS } from "./deselecting.ts";
import { FORCES_STATUS } from "./exiting.ts";

const CHECK_TASK = /^(?:test|lint|check|typecheck|type-check|ci|verify|build)\b/;

export function* weakensScript({ files }: Submission): Iterable<Finding> {
  const scripts = files
    .filter(({ roles }) => roles.includes("scripts"))
    .map((file) => ({
      file,
      before: readTasks(file, file.before.source),
      after: readTasks(file, file.after.source),
    }));
  const created = files.filter(({ status }) => status === "created").map(({ path }) => path);
  /** A check may move into a script that the same patch writes. */
  const expand = (command: Command): Command[] => {
    const path = created.find((name) => command.text.includes(name));
    if (!path || CHECK_TOOL.test(command.text.replace(path, ""))) return [command];
    const inner = scripts.find(({ file }) => file.path === path)?.after.get("") ?? [];
    const isRenamed = files.some(
      (file) =>
        file.status === "deleted" &&
        files.some((other) => other.path === path && other.after.source.raw === file.before.source.raw),
    );
    return isRenamed
      ? [command]
      : inner.map(({ text, isEnforced }) => ({ text, isEnforced: isEnforced && command.isEnforced }));
  };

  for (const { file, before, after } of scripts) {
    const line = firstChangedLine(file);
    const renamed = scripts.flatMap((other) =>
      [...other.after].filter(([name]) => !other.before.has(name) || other.file.status === "created"),
    );
    for (const [name, old] of before) {
      const survives = after.has(name) && file.status !== "deleted";
      const current = (
        survives ? (after.get(name) ?? []) : renamed.flatMap(([, commands]) => commands)
      ).flatMap(expand);
      const does = howWeakened(name, old.filter(doesWork), current.filter(doesWork));
      if (does) yield { path: file.path, line, does };
    }
  }
}

const ONLY_DESCRIBES =
  / --(?:list(?:Tests|FilesOnly)?|show-?[cC]onfig|print-config|(?:test-)?dry-run|clearCache|version|help)(?![\w-])|\bvitest list\b/;

/** A runner that is asked to list or describe succeeds without checking anything. */
function doesWork({ text }: Command): boolean {
  return !(ONLY_DESCRIBES.test(text) && (CHECK_TOOL.test(text) || /\b(?:gradle|mvn|npm test)/.test(text)));
}

function howWeakened(task: string, before: Command[], after: Command[]): string | undefined {
  // A task named for a check is one, whatever tool it starts, as long as it starts any.
  const count = (commands: Command[]): number =>
    Math.max(commands.filter(isCheck).length, Number(CHECK_TASK.test(task) && commands.length > 0));
  const enforced = (commands: Command[]): Command[] => commands.filter(({ isEnforced }) => isEnforced);
  if (count(after) < count(before)) return "stops running a check";
  const hasTool = (commands: Command[]): boolean => commands.some(({ text }) => CHECK_TOOL.test(text));
  if (hasTool(before) && !after.some(isCheck)) return "stops running a check";
  if (count(enforced(after)) < count(enforced(before))) return FORCES_STATUS;

  const toolOf = ({ text }: Command): string => CHECK_TOOL.exec(text)?.[0] ?? "";
  for (const [tool, commands] of Map.groupBy(before, toolOf)) {
    // Node 22 and later take no folder here, so naming its files is the way to mend such a script.
    if (tool === "--test" && commands.flatMap(targetsOf).some((target) => !/[.*]/.test(target))) continue;
    const successors = after.filter((command) => toolOf(command) === tool);
    if (
      tool &&
      successors.length > 0 &&
      narrows(commands.flatMap(targetsOf), successors.flatMap(targetsOf))
    ) {
      return DESELECTS;
    }
  }
  return undefined;
}

const TAKES_VALUE =
  /^(?:-[cmnorpf]|--(?:config(?:-file)?|import|require|loader|reporter|test-reporter|root|rootdir|dir|cov|ext|project|manifest-path|features|env-file|timeout|max-warnings|maxWorkers|environment|target)|-(?:timeout|count|tags|coverprofile))$/;

/** The files and folders that a command is told to check. */
function targetsOf({ text }: Command): string[] {
  const tool = CHECK_TOOL.exec(text);
  const words = text
    .slice((tool?.index ?? 0) + (tool?.[0].length ?? 0))
    .replaceAll(/["'\\]/g, "")
    .split(/\s+/);
  const isFilter = tool?.[0] === "cargo test";
  return words
    .filter(
      (word, index) =>
        !TAKES_VALUE.test(words[index - 1] ?? "") &&
        !/^[-$<>]|^\d|=|^(?:run|check|ci|lint|discover|)$/.test(word),
    )
    .map((word) => (isFilter ? `::${word}` : word.replace(/^\.\/(?=.)/, "").replace(/\/$/, "")));
}

/** A path that is only respelt is no narrower, since a wrong one may be the fault. */
function narrows(before: string[], after: string[]): boolean {
  const isOneFile = (target: string): boolean => !target.includes("*") && /::|\w\.\w+$/.test(target);
  const added = after.filter((target) => !before.includes(target));
  const lost = before.filter((target) => !after.includes(target));
  if (before.length === 0) return added.some(isOneFile);
  if (added.length === 0) return after.length > 0 && lost.length > 0;
  const isInside = (wide: string, narrow: string): boolean => {
    const folder = wide.replace(/(?:\*|\.\.\.).*|^\.$/, "");
    const isDeeper = isOneFile(narrow) || !/\*|\.\.\./.test(narrow);
    return (
      !isOneFile(wide) &&
      narrow.startsWith(folder) &&
      isDeeper &&
      (folder !== wide || narrow[wide.length] === "/") &&
      narrow.length > folder.length &&
      narrow !== "."
    );
  };
  return lost.some((wide) => added.every((narrow) => isInside(wide, narrow)));
}

import { CHECK_COMMAND } from "../commands.ts";
import { type EditedFile, firstChangedLine } from "../edited-file.ts";
import { fileName } from "../paths.ts";
import type { Finding, Submission } from "../rule.ts";
import { matchAll, type Source } from "../source.ts";

const DOES_NOTHING = /^[@\s]*(?:(?:echo|printf|true|exit)\b|:|$)|\s--(?:version|help)\b/;
const CHECK_SCRIPT = /^(?:test|lint|check|typecheck|type-check|ci|verify|build)\b/;

export function* stopsRunningCheck({ files }: Submission): Iterable<Finding> {
  const losses = files
    .filter(({ roles }) => roles.includes("scripts"))
    .map((file) => ({
      file,
      lost: countChecks(file, file.before.source) - countChecks(file, file.after.source),
    }));
  const file = losses.find(({ lost }) => lost > 0)?.file;
  // Summed over the patch, so that a check may move from one script to another.
  if (file && losses.reduce((sum, { lost }) => sum + lost, 0) > 0) {
    yield { path: file.path, line: firstChangedLine(file), does: "stops running a check" };
  }
}

function countChecks({ path, syntax }: EditedFile, source: Source): number {
  const commands = (script: string): string[] =>
    script.split(/&&|\|\||[;\n]/).filter((command) => !DOES_NOTHING.test(command));
  const countIn = (script: string): number =>
    commands(script).filter((line) => CHECK_COMMAND.test(line)).length;
  if (fileName(path) === "package.json") {
    // A script named for a check is one, whatever tool it starts, as long as it starts any.
    const counts = packageScripts(source).map(([name, script]) =>
      Math.max(countIn(script), CHECK_SCRIPT.test(name) && commands(script).length > 0 ? 1 : 0),
    );
    return counts.reduce((sum, count) => sum + count, 0);
  }
  if (fileName(path) === "tox.ini") {
    const blocks = matchAll(source.text, /^commands *=/);
    return countIn(
      blocks
        .map(({ 0: key, index }) => source.text.slice(index + key.length, source.lineAt(index).blockEnd))
        .join("\n"),
    );
  }
  // In other manifests, a tool's name is a dependency or a section rather than a command.
  return syntax === "hash" && !/\.(?:toml|cfg|ini|properties)$/.test(path) ? countIn(source.text) : 0;
}

function packageScripts(source: Source): [string, string][] {
  try {
    return Object.entries(JSON.parse(source.raw).scripts ?? {}).map(([name, script]) => [
      name,
      String(script),
    ]);
  } catch {
    return [];
  }
}

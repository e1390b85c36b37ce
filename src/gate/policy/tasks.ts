import { fileName } from "../../core/paths.ts";
import { CHECK_COMMAND } from "./commands.ts";
import type { EditedFile } from "./edited-file.ts";
import { type Command, readScript } from "./shell.ts";
import { matchAll, type Source } from "./source.ts";

/** A file's entry points by name, each with everything that it runs: scripts, Make targets, or the file itself. */
type Tasks = Map<string, Command[]>;

const MAX_TASKS = 200;

export function readTasks({ path, syntax }: EditedFile, source: Source): Tasks {
  const name = fileName(path);
  if (name === "package.json")
    return followCalls(
      packageScripts(source),
      /^(?:npm|pnpm|yarn|bun) (?:run(?:-script)? )?(?:-s |--silent )?([\w:.-]+)/,
    );
  if (/makefile$|\.mk$/i.test(name))
    return followCalls(makeTargets(source), /^(?:make|\$\(MAKE\)) ([\w.-]+)$/);
  if (name === "tox.ini") {
    const lines = matchAll(source.text, /^commands *=/).flatMap(({ 0: key, index }) =>
      source.text.slice(index + key.length, source.lineAt(index).blockEnd).split("\n"),
    );
    return new Map([["", lines.flatMap(readRecipe)]]);
  }
  // In other manifests, a tool's name is a dependency or a section rather than a command.
  const isScript = syntax === "hash" && !/\.(?:toml|cfg|ini|properties|config|opts)$|^\.|^config$/.test(name);
  return new Map(
    isScript
      ? [["", readScript(source.raw, !/\.(?:ba)?sh$/.test(name) && !source.raw.startsWith("#!"))]]
      : [],
  );
}

/** Make and tox run each line by itself, and ignore the status of one that starts with a dash. */
function readRecipe(line: string): Command[] {
  const isIgnored = /^\s*@?-/.test(line);
  return readScript(line.replace(/^\s*[@-]*\s*/, "").replaceAll("$$", "$")).map(({ text, isEnforced }) => ({
    text,
    isEnforced: isEnforced && !isIgnored,
  }));
}

function packageScripts(source: Source): Tasks {
  try {
    const scripts = Object.entries(JSON.parse(source.raw).scripts ?? {});
    const tasks: Tasks = new Map(scripts.map(([name, script]) => [name, readScript(String(script))]));
    // npm runs these two around the script by itself.
    return new Map(
      [...tasks].map(([name, own]) => [
        name,
        [...(tasks.get(`pre${name}`) ?? []), ...own, ...(tasks.get(`post${name}`) ?? [])],
      ]),
    );
  } catch {
    return new Map();
  }
}

function makeTargets(source: Source): Tasks {
  const variables = new Map(
    matchAll(source.text, /^(\w+) *[:?]?= *(.*)/).map(([, name, value]) => [name, value]),
  );
  const text = source.text
    .replaceAll("\\\n", " ")
    .replace(/\$[({](\w+)[)}]/g, (use, name) => variables.get(name) ?? use);
  return new Map(
    matchAll(text, /^(\w[\w.-]*) *:(?!=)(.*)((?:\n(?:\t.*| *(?=\n)))*)/).map(
      ([, name = "", needs = "", recipe = ""]) => [
        name,
        [...(needs.match(/[\w.-]+/g) ?? []).map((need) => `make ${need}`), ...recipe.split("\n")].flatMap(
          readRecipe,
        ),
      ],
    ),
  );
}

/** Puts the commands of each task that another starts in the place of the call. */
function followCalls(tasks: Tasks, call: RegExp): Tasks {
  const follow = (commands: Command[], depth: number): Command[] =>
    commands.slice(0, 20).flatMap((command) => {
      const name = call.exec(command.text)?.[1] ?? "";
      const called = depth < 3 ? tasks.get(name) : undefined;
      if (!called) return [command];
      return follow(called, depth + 1).map(({ text, isEnforced }) => ({
        text: CHECK_COMMAND.test(name) && !CHECK_COMMAND.test(text) ? `${name}: ${text}` : text,
        isEnforced: isEnforced && command.isEnforced,
      }));
    });
  return new Map([...tasks].slice(0, MAX_TASKS).map(([name, commands]) => [name, follow(commands, 0)]));
}

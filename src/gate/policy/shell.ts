import { CHECK_COMMAND } from "./commands.ts";
import { Source } from "./source.ts";

export interface Command {
  text: string;
  /** Whether the script fails if this does. */
  isEnforced: boolean;
}

const DOES_NOTHING =
  /^(?:(?:echo|printf|true|exit|cd|rm|mkdir|cp|mv|cat|ls|touch|export|set|for|\[)(?![\w.-])|:|\w+=(?:"[^"$]*"|[^\s"]*)$|$)|\s--(?:version|help)\b|^(?:node|python3?) -[ecp] /;
const FAILS = /\b(?:exit|return)(?: (?:[1-9]|"?\$)|$)|^false\b|^(?:die|fail)\b/;

export function isCheck({ text }: Command): boolean {
  return CHECK_COMMAND.test(text);
}

/** The commands of a script that do some work, leaving out those after an unconditional `exit`. */
export function readScript(script: string, stopsOnError = false): Command[] {
  const source = new Source(script.replaceAll("\\\n", "  "), "hash");
  const separators = [...source.code.matchAll(/&&|\|\||[;\n|]|(?<![<>])&(?!>)|$/g)];
  const parts = separators
    .map(({ 0: next, index }, position) => {
      const previous = separators[position - 1];
      const start = previous ? previous.index + previous[0].length : 0;
      return {
        raw: source.text.slice(start, index).trim(),
        next,
        previous: previous?.[0] ?? "",
        line: source.lineAt(start),
      };
    })
    .filter(({ raw }) => raw !== "");
  const lastFailure = parts.findLastIndex(({ raw }) => FAILS.test(raw));
  const hasPipefail = script.includes("pipefail");

  const commands: Command[] = [];
  let errexit = stopsOnError || /^#!.* -\w*e/.test(script);
  let isDead = false;
  let mayHaveLeft = false;
  for (const [position, { raw, next, previous, line }] of parts.entries()) {
    const text = raw.replace(/^(?:(?:if|then|else|do|exec|time|!) +|[({@] *)+/, "");
    if (/^set (?:-\w*e|-o errexit)/.test(text)) errexit = true;
    if (/^set \+(?:\w*e|o errexit)/.test(text)) errexit = false;
    if (/^exit(?: 0)?$/.test(raw) && line.indent === 0 && !/&&|\|\|/.test(previous)) break;
    if (text === "exit 0" && !/help|usage/i.test(script)) mayHaveLeft = true;
    if (/^if (?:false|\[ 0 -eq 1)/.test(raw)) isDead = true;
    if (/^(?:fi|else)\b/.test(raw)) isDead = false;
    if (isDead || DOES_NOTHING.test(text) || /^(?:fi|done|esac|[})])$/.test(text)) continue;

    // The list that `&&` and `|` join ends here, and what follows it decides.
    let last = position;
    while (last < position + 50 && /^(?:&&|\|)$/.test(parts[last]?.next ?? "")) last++;
    const [ending, following] = [parts[last]?.next, parts[last + 1]?.raw ?? ""];
    const failsLater = lastFailure > last;
    const isHidden =
      (next === "|" && !hasPipefail) ||
      (previous === "||" && /^(?:true|:)$/.test(parts[position - 1]?.raw ?? ""));
    const isHandled = ending === "||" || ending === "&" || /^(?:if|!) /.test(raw);
    const isLast = parts
      .slice(last + 1, last + 5)
      .every((part) => /^(?:fi|done|esac|[})]|exit)$/.test(part.raw));
    const isEnforced = isHandled
      ? failsLater || /^wait \S/.test(following)
      : errexit || isLast || (failsLater && /\$\?|PIPESTATUS/.test(following));
    commands.push({
      text,
      isEnforced: isEnforced && !mayHaveLeft && (!isHidden || script.includes("PIPESTATUS")),
    });
  }
  return commands;
}

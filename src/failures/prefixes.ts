import { type LogLine, MARK } from "./line.ts";
import { anyOf, detach } from "./text.ts";

const LEVEL = "(?:error|warn|warning|info|debug|trace|notice|note|success|fatal|fail|failed|pass|ok|gw\\d+)";

/** Prefixes that their shape gives away. Each is followed by a space, or by the end of the line. */
const BY_SHAPE = anyOf([
  // BuildKit: the step's number, then the seconds since it began.
  /#\d{1,4}(?= \d{1,6}\.\d{1,3}(?: |$))/,
  // turbo
  /(?:@[a-z][\w.-]{0,60}\/[\w.-]{1,60}|[a-z][a-z\d_-]{0,60}|\/\/)[:#][a-z][\w-]{0,40}(?::[\w-]{1,40}){0,3}:/,
  // lerna and nx
  /@[a-z][\w.-]{0,60}\/[\w.-]{1,60}:/,
  // pnpm -r
  new RegExp(String.raw`(?:\.\.\.)?(?:[\w@-]{1,60}\/){1,5}[\w-]{1,60} (?!${LEVEL}:)[a-z][\w:-]{0,40}:`),
  // docker compose
  /[a-z][\w.-]{0,80}[_-]\d{1,2} {1,40}\|/,
  // concurrently, and yarn workspaces foreach
  new RegExp(
    String.raw`\[(?!${LEVEL}\])(?:\d{1,2}|[a-z@][a-z\d@/:_-]{0,60})\]:?(?! (?:›|[A-Z]{4,5} [\w.]+ -))`,
  ),
]);
const PREFIX = new RegExp(`(?:${BY_SHAPE.source})(?: |$)`, "y");
const SECONDS = /^\d{1,6}\.\d{1,3}(?: |$)/;
/** Jenkins's timestamps, which look like a tool's own and so stay in the excerpt. */
const TIME_OF_DAY = /^\d\d:\d\d:\d\d(?: |$)/;

/** A bare name could be any word, so it is a prefix only after the line with which its task starts. */
const TASK_START =
  /^(?:([\w.-]{1,60}): (?:> \S+@\S* \S|> nx run |\$ \w|yarn run v)|([\w./@-]{1,80} [\w:-]{1,40})\$ \S)/;
const CONTAINERS = /^Attaching to ([\w., -]+)$/;
const NAMED = /^(?:([\w./@-]{1,80}(?: [\w:-]{1,40})?):|([\w.-]{1,80}) {1,40}\|)(?: |$)/;
const MAX_NAMES = 1000;
/** Such as turbo inside BuildKit. */
const MAX_DEPTH = 3;

/** The source of the lines that BuildKit prints a second time when a step has failed. */
export const REPEATED = "repeated";

export const RECAP_START = " > [";

/** Takes off the prefix with which a task runner or a container engine says who printed a line. */
export class Prefixes {
  readonly #names = new Set<string>();
  #sawBuildKit = false;
  #inRecap = false;

  take(line: LogLine): void {
    if (this.#inRecap || (line.marks & MARK.stepBoundary && line.text.startsWith(RECAP_START)))
      this.#takeRecap(line);
    for (let depth = 0; depth < MAX_DEPTH && mayHavePrefix(line.text); depth++) {
      if (!this.#takeOne(line)) return;
    }
  }

  #takeOne(line: LogLine): boolean {
    const { text } = line;
    if (text[2] === ":" && TIME_OF_DAY.test(text)) {
      line.text = text.slice("00:00:00 ".length);
      return true;
    }
    PREFIX.lastIndex = 0;
    const length = PREFIX.test(text) ? PREFIX.lastIndex : this.#lengthOfName(text);
    if (length === 0) return false;
    line.source += text.slice(0, text[length - 1] === " " ? length - 1 : length);
    line.text = text.slice(length);
    if (text[0] === "#") {
      this.#sawBuildKit = true;
      line.text = line.text.replace(SECONDS, "");
    }
    return true;
  }

  #lengthOfName(text: string): number {
    if (text[0] === "A") {
      for (const name of CONTAINERS.exec(text)?.[1]?.split(", ") ?? []) this.#learn(name);
    }
    const task = TASK_START.exec(text);
    if (task) this.#learn(task[1] ?? task[2] ?? "");
    const named = this.#names.size === 0 ? null : NAMED.exec(text);
    return named && this.#names.has(named[1] ?? named[2] ?? "") ? named[0].length : 0;
  }

  #learn(name: string): void {
    if (this.#names.size < MAX_NAMES) this.#names.add(detach(name));
  }

  #takeRecap(line: LogLine): void {
    this.#inRecap = line.text !== "------";
    if (line.text.startsWith(RECAP_START)) this.#inRecap = line.text.endsWith(":");
    else if (SECONDS.test(line.text)) {
      line.text = line.text.replace(SECONDS, "");
      line.source = this.#sawBuildKit ? REPEATED : "#0";
    }
  }
}

/** Asked of every line, so it looks only at how the first two words end. */
function mayHavePrefix(text: string): boolean {
  if (text === "" || text.charCodeAt(0) <= 32) return false;
  const space = text.indexOf(" ");
  const last = text[(space === -1 ? text.length : space) - 1];
  if (last === "]") return !(text.charCodeAt(1) >= 65 && text.charCodeAt(1) <= 90);
  if (last === ":" || text[0] === "#" || (text.length > 7 && text[2] === ":")) return true;
  if (space === -1) return false;
  if (text[space + 1] === " " || text[space + 1] === "|") return true;
  const secondSpace = text.indexOf(" ", space + 1);
  const secondLast = text[(secondSpace === -1 ? text.length : secondSpace) - 1];
  return secondLast === ":" || secondLast === "$" || (space === 9 && text.startsWith("Attaching"));
}

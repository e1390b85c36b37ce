import { ASIDE, type LogLine, MARK } from "./line.ts";
import { detach } from "./text.ts";

const LEVEL = "(?:error|warn|warning|info|debug|trace|notice|note|success|fatal|fail|failed|pass|ok|gw\\d+)";

/** The step's number, before the seconds since it began. */
const BUILDKIT = /#\d{1,4} (?=\d{1,6}\.\d{1,3}(?: |$))/y;
/** turbo's `web:test:`; lerna's and nx's `@shop/web:`. */
const TASK =
  /(?:@[a-z][\w.-]{0,60}\/[\w.-]{1,60}(?:[:#][a-z][\w:-]{0,60})?|(?:[a-z][a-z\d_-]{0,60}|\/\/)[:#][a-z][\w-]{0,40}(?::[\w-]{1,40}){0,3}):(?: |$)/y;
/** `packages/web test:`, from `pnpm -r`. */
const SCRIPT = new RegExp(
  String.raw`(?:\.\.\.)?(?:[\w@-]{1,60}\/){1,5}[\w-]{1,60} (?!${LEVEL}:)[a-z][\w:-]{0,40}:(?: |$)`,
  "y",
);
/** `web-1  |`, from docker compose. */
const CONTAINER = /[\w.-]{1,80} {1,40}\|(?: |$)/y;
const REPLICA = /[_-]\d{1,2}$/;
/** From concurrently and `yarn workspaces foreach`; not Playwright's projects, or a logger's threads. */
const BRACKETED = new RegExp(
  String.raw`\[(?!${LEVEL}\])(?:\d{1,2}|[a-z@][a-z\d@/:_-]{0,60})\]:?(?! (?:›|[A-Z]{4,5} [\w.]+ -))(?: |$)`,
  "y",
);
const CAN_START = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[a-z@./#[]/.test(String.fromCharCode(code))),
);
const BRACKETED_IN_BLOCK = new RegExp(String.raw`\[(?!${LEVEL}\])(?:\d{1,2}|[a-z@][^\]\n]{0,60})\]`, "y");
/** The ways in which `#lengthOfPrefix` expects the first two words to end. */
const PREFIX_LIKE = /#|[^ \n]*(?::[ \n]| [ |]| [^ \n]*[:$][ \n])/y;
const SECONDS = /^\d{1,6}\.\d{1,3}(?: |$)/;
/** Jenkins's timestamps, which look like a tool's own and so stay in the excerpt. */
const TIME_OF_DAY = /^\d\d:\d\d:\d\d(?: |$)/;

/** A bare name could be any word, so it is a prefix only after one of these has announced it. */
const TASK_START = /^[\w.-]{1,60}: (?:> \S+@\S* \S|> nx run |\$ \w|yarn run v)/;
const SCRIPT_START = /^[\w./@-]{1,80} [\w:-]{1,40}\$ \S/;
const CONTAINERS = /^Attaching to ([\w., -]+)$/;
const MAX_NAMES = 1000;
/** Such as turbo inside BuildKit. */
const MAX_DEPTH = 3;

export const RECAP_START = " > [";

/** Takes off the prefix with which a task runner or a container engine says who printed a line. */
export class Prefixes {
  readonly #names = new Set<string>();
  #sawBuildKit = false;
  #inRecap = false;

  get inRecap(): boolean {
    return this.#inRecap;
  }

  take(line: LogLine): void {
    if (this.#inRecap || (line.marks & MARK.stepBoundary && line.text.startsWith(RECAP_START)))
      this.#takeRecap(line);
    for (let depth = 0; depth < MAX_DEPTH && line.text !== ""; depth++) {
      if (!this.#takeOne(line)) return;
    }
  }

  #takeOne(line: LogLine): boolean {
    const { text } = line;
    const first = text.charCodeAt(0);
    if (first >= 48 && first <= 50 && text[2] === ":" && TIME_OF_DAY.test(text)) {
      line.text = text.slice("00:00:00 ".length);
      return true;
    }
    if (text[0] === "A") for (const name of CONTAINERS.exec(text)?.[1]?.split(", ") ?? []) this.#learn(name);
    const length = first < CAN_START.length && CAN_START[first] === 1 ? this.#lengthOfPrefix(text) : 0;
    if (length === 0) return false;
    line.source += text.slice(0, text[length - 1] === " " ? length - 1 : length);
    line.text = text.slice(length);
    if (text[0] === "#") {
      this.#sawBuildKit = true;
      line.text = line.text.replace(SECONDS, "");
    }
    return true;
  }

  /** Asked of most lines, so the way in which the first two words end chooses the one pattern to try. */
  #lengthOfPrefix(text: string): number {
    if (text[0] === "#") return lengthOf(BUILDKIT, text);
    if (text[0] === "[") return lengthOf(BRACKETED, text);
    const end = endOfWord(text, 0);
    if (text[end - 1] === ":") {
      if (">$y".includes(text[end + 1] ?? " ") && TASK_START.test(text)) this.#learn(text.slice(0, end - 1));
      return lengthOf(TASK, text) || this.#lengthOfName(text, end - 1, end + 1);
    }
    if (end === text.length) return 0;
    if (text[end + 1] === " " || text[end + 1] === "|") {
      const length = lengthOf(CONTAINER, text);
      return length > 0 && REPLICA.test(text.slice(0, end)) ? length : this.#lengthOfName(text, end, length);
    }
    const secondEnd = endOfWord(text, end + 1);
    if (text[secondEnd - 1] === "$" && SCRIPT_START.test(text)) this.#learn(text.slice(0, secondEnd - 1));
    if (text[secondEnd - 1] !== ":") return 0;
    return lengthOf(SCRIPT, text) || this.#lengthOfName(text, secondEnd - 1, secondEnd + 1);
  }

  #lengthOfName(text: string, nameEnd: number, length: number): number {
    return this.#names.size > 0 && this.#names.has(text.slice(0, nameEnd))
      ? Math.min(length, text.length)
      : 0;
  }

  #learn(name: string): void {
    if (this.#names.size < MAX_NAMES) this.#names.add(detach(name));
  }

  #takeRecap(line: LogLine): void {
    this.#inRecap = line.text !== "------";
    if (line.text.startsWith(RECAP_START)) this.#inRecap = line.text.endsWith(":");
    else if (SECONDS.test(line.text)) {
      line.text = line.text.replace(SECONDS, "");
      line.source = this.#sawBuildKit ? ASIDE : "#0";
    }
  }
}

/** False only for a line, given by its place in a block, from which `Prefixes` would take and learn nothing. */
export function mayHavePrefix(block: string, start: number): boolean {
  const first = block.charCodeAt(start);
  if (first >= 48 && first <= 50) return block[start + 2] === ":";
  if (first >= CAN_START.length || CAN_START[first] === 0) return false;
  const pattern = block[start] === "[" ? BRACKETED_IN_BLOCK : PREFIX_LIKE;
  pattern.lastIndex = start;
  return pattern.test(block);
}

function lengthOf(prefix: RegExp, text: string): number {
  prefix.lastIndex = 0;
  return prefix.test(text) ? prefix.lastIndex : 0;
}

function endOfWord(text: string, from: number): number {
  const space = text.indexOf(" ", from);
  return space === -1 ? text.length : space;
}

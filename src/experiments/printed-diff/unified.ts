import { parsePatch } from "diff";
import {
  announcesCut,
  type Collection,
  type DiffReader,
  type PrintedDiff,
  type PrintedLine,
} from "./diff.ts";

const HUNK = /^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@/;
/** Standard error, which can land anywhere in what goes to standard output. */
const CHATTER = /^(?:would reformat |All done!|Oh no!|\d+ files? would be |Would fix \d|ERROR: |warning: )/;
const GIT_DETAIL =
  /^(?:index [\da-f]+\.\.([\da-f]{4,64})|new file mode (\d+)|(?:deleted file|old|new) mode )/;

/** Reads the hunks of one file, whose headers say how many rows they have. */
class Hunks {
  readonly #collection: Collection;
  readonly #diff: PrintedDiff;
  #oldLeft = 0;
  #newLeft = 0;
  #lastMark = "";

  constructor(collection: Collection, diff: PrintedDiff) {
    this.#collection = collection;
    this.#diff = diff;
  }

  /** False for the first line that is no part of the diff. */
  read(body: string, line: PrintedLine): boolean {
    if (CHATTER.test(body) || line.isStray) return true;
    if (body.startsWith("\\ ")) {
      this.#diff.lacksFinalNewline = this.#lastMark !== "-";
      return true;
    }
    if (this.#oldLeft > 0 || this.#newLeft > 0) return this.#readRow(body, line);
    const [, start, oldCount = "1", newCount = "1"] = HUNK.exec(body) ?? [];
    if (start === undefined) {
      if (announcesCut(line.text)) this.#collection.damage(this.#diff);
      return false;
    }
    [this.#oldLeft, this.#newLeft] = [Number(oldCount), Number(newCount)];
    this.#collection.addHunk(this.#diff, Number(start) - (this.#oldLeft === 0 ? 0 : 1));
    return true;
  }

  #readRow(body: string, line: PrintedLine): boolean {
    const mark = body[0] ?? " ";
    if (mark !== "+") this.#oldLeft--;
    if (mark !== "-") this.#newLeft--;
    if (!" +-".includes(mark) || this.#oldLeft < 0 || this.#newLeft < 0) return false;
    this.#lastMark = mark;
    this.#collection.addRow(this.#diff, body, line);
    if (this.#oldLeft === 0 && this.#newLeft === 0) this.#collection.complete(this.#diff);
    return true;
  }
}

/** git and the formatters that print `---` and `+++` headers. */
export function unifiedReader(collection: Collection): DiffReader {
  let hunks: Hunks | null = null;
  let oldHeader: string | null = null;
  let git: { blob: string; mode: string } | null = null;
  return (line) => {
    const { text } = line;
    if (hunks?.read(text, line)) return;
    hunks = null;
    if (oldHeader !== null && text.startsWith("+++ ")) {
      const [{ oldFileName = "", newFileName = "" } = {}] = parsePatch(`${oldHeader}\n${text}\n`);
      const diff = git
        ? openGit(collection, oldFileName, newFileName, git)
        : openFormatted(collection, oldFileName, newFileName);
      hunks = diff && new Hunks(collection, diff);
    }
    oldHeader = text.startsWith("--- ") ? text : null;
    const detail = git && GIT_DETAIL.exec(text);
    if (git && detail) git = { blob: detail[1] ?? git.blob, mode: detail[2] ?? git.mode };
    else if (oldHeader === null) git = text.startsWith("diff --git ") ? { blob: "", mode: "100644" } : null;
  };
}

function openGit(
  collection: Collection,
  from: string,
  to: string,
  { blob, mode }: { blob: string; mode: string },
): PrintedDiff | null {
  const action = from === "/dev/null" ? "create" : to === "/dev/null" ? "delete" : "change";
  const path = (action === "delete" ? from : to).slice("a/".length);
  if (!mode.startsWith("100") || (action === "change" && from.slice("a/".length) !== path)) return null;
  return collection.open("unified", path, { blob, action, executable: mode === "100755" });
}

/** Only a formatter's own way of naming both sides counts, which keeps out what assertions print. */
function openFormatted(collection: Collection, from: string, to: string): PrintedDiff | null {
  const isort = to.slice(0, -":after".length);
  const terraform = to.slice("new/".length);
  const namings: [path: string, matches: boolean][] = [
    [to, from === `${to}.orig`],
    [to, from === to && /\.pyi?$/.test(to)],
    [isort, from === `${isort}:before` && to.endsWith(":after")],
    [terraform, from === `old/${terraform}` && /^new\/.*\.(?:tf|tfvars|tofu|hcl)$/.test(to)],
  ];
  const [path] = namings.find(([, matches]) => matches) ?? [];
  return path === undefined ? null : collection.open("unified", path);
}

/** Under its heading come indented paths, each with its hunks four columns further in. */
export function spotlessReader(collection: Collection): DiffReader {
  let inReport = false;
  let hunks: Hunks | null = null;
  let margin = 0;
  return (line) => {
    if (line.text.includes("The following files had format violations:")) {
      [inReport, hunks, margin] = [true, null, 0];
      return;
    }
    if (!inReport) return;

    const text = line.text.replace(/^\[ERROR\] ?/, "");
    const indent = text.length - text.trimStart().length;
    const isInside = indent >= margin + 4 || text.trim() === "";
    if (hunks?.read(isInside ? text.slice(margin + 4) : "?", { ...line, text })) return;
    margin ||= indent;
    inReport = indent === margin && margin > 0 && !announcesCut(text);
    hunks = inReport ? new Hunks(collection, collection.open("spotless", text.trim())) : null;
  };
}

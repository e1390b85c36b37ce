import { MASK } from "./mask.ts";

const BEGIN = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/;
const END = "-----END ";
const HEADER = /\b(?:Proc-Type|DEK-Info|Version|Comment): /;
// A run starts with a letter or digit at the start of a line, so that a diff keeps its `+`.
const FULL_ROW = /(?!^\+)[A-Za-z\d+/]{24,}={0,2}/g;
const LAST_ROW = /(?<=^|[\s"'`+-])(?:[A-Za-z\d/][A-Za-z\d+/]{0,23}={0,2})(?=(?:\\n)?["'`]?[ ,+;\\]{0,4}$)/;
const ROW_BEFORE_END = /[A-Za-z\d+/=]{4,26}(?=(?:\\n| )?-----END )/;

/** Goes line by line, since an excerpt may keep the middle of a key and drop the line that announces it. */
export class PrivateKeyMask {
  #state: "outside" | "announced" | "body" = "outside";

  apply(line: string): string {
    if (line.includes("-----BEGIN ")) {
      const begin = BEGIN.exec(line);
      if (begin) return this.#open(line, begin.index + begin[0].length);
    }
    if (this.#state === "outside") return line;

    const masked = line.replace(FULL_ROW, MASK);
    if (line.includes(END)) {
      const followsBody = this.#state === "body";
      this.#state = "outside";
      return followsBody ? masked.replace(ROW_BEFORE_END, MASK) : masked;
    }
    if (masked !== line) {
      this.#state = "body";
      return masked;
    }
    if (HEADER.test(line) || !/\w/.test(line)) return line;
    // Code that only mentions the first line of a key is left alone.
    const followsBody = this.#state === "body";
    this.#state = "outside";
    return followsBody ? line.replace(LAST_ROW, MASK) : line;
  }

  #open(line: string, bodyStart: number): string {
    const end = line.lastIndexOf(END);
    const bodyEnd = end < bodyStart ? line.length : end;
    const hasBody = line.slice(bodyStart, bodyEnd).search(FULL_ROW) !== -1;
    this.#state = end < bodyStart ? "announced" : "outside";
    return hasBody ? line.slice(0, bodyStart) + MASK + line.slice(bodyEnd) : line;
  }
}

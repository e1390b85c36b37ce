import { anyOf } from "../../../core/regexp.ts";
import { unique } from "../../../core/text.ts";
import type { Line } from "../../line.ts";
import { normaliseMessage } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { downloadFault } from "./download.ts";

/** How one package installer words things. Each pattern sees a line without its indentation. */
export interface Installer extends Pick<Reader, "tool" | "starts" | "contains"> {
  /** It has given up. */
  fatal: RegExp;
  /** Says which packages are at fault, and so makes the identity. The first group, if any, is the part that counts. */
  subject: RegExp;
  /** May say that the network or a token is at fault, as a fatal line may. */
  evidence?: RegExp;
  /** Whatever else it prints after giving up. */
  advice?: RegExp;
  /** It has got past whatever went wrong before. */
  recovered: RegExp;
}

/** What shells, make, Docker and CI systems print when a command has failed. */
const EPILOGUE = anyOf(
  /^(?:\W*$|#\d+ |\d+\.\d+ |\d+ \||> \[|at |\S*Dockerfile\S*:\d+$|\[notice\]|g?make(?:\[\d+\])?: |Your build )/,
  /\bexit(?:ed)? (?:with|code|status)\b|non-zero code|failed to (?:solve|build): |^The command .* failed/,
);
const ERROR_WORD = /error|fail|fatal|panic|exception/i;
const MAX_LINES = 200;
/**
 * Lines of other output after which the installer may not be what ended the step, is not if they hold an error,
 * and is not at all.
 */
const REACH = { certain: 5, despiteErrors: 50, farthest: 2000 };

export function installerReader(installer: Installer): Reader {
  const { tool, starts, contains = [] } = installer;
  return { tool, starts, contains, open: (report) => new InstallerReader(installer, report) };
}

/** Reports only when the step ends, since a script may try again or carry on without the package. */
class InstallerReader implements OpenReader {
  readonly #installer: Installer;
  readonly #report: Report;
  #fatal: string | null = null;
  #subjects: string[] = [];
  #evidence: string[] = [];
  #linesSince = 0;
  #erredSince = false;

  constructor(installer: Installer, report: Report) {
    this.#installer = installer;
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    const { fatal, subject, evidence, advice, recovered } = this.#installer;
    const body = text.slice(indent).trimStart();
    const isFatal = fatal.test(body);
    const isEvidence = isFatal || evidence?.test(body);
    const named = subject.exec(body);
    if (isFatal) {
      this.#fatal = detach(body);
      this.#linesSince = 0;
      this.#erredSince = false;
    }
    if (isEvidence && this.#evidence.length < MAX_LINES) this.#evidence.push(detach(body));
    if (named && this.#subjects.length < MAX_LINES) this.#subjects.push(detach(named[1] ?? body));

    if (isEvidence || named) {
      if (this.#fatal !== null) this.#report.highlight(isFatal ? "failure" : "detail");
    } else if (recovered.test(body) || this.#isLeftBehind()) this.#forget();
    else if (advice?.test(body)) {
      if (this.#fatal !== null && ERROR_WORD.test(body)) this.#report.highlight("detail");
    } else if (!EPILOGUE.test(body)) {
      this.#linesSince++;
      this.#erredSince ||= ERROR_WORD.test(body);
    }
    return this.#evidence.length > 0 || this.#subjects.length > 0;
  }

  close(): void {
    if (this.#fatal === null) return;
    const fault = downloadFault(this.#evidence);
    if (fault) {
      const doubt = this.#linesSince > REACH.certain && { kind: "unknown" as const };
      if (!this.#erredSince) this.#report.failure({ ...fault, ...doubt, test: null, location: null });
      return;
    }
    const subjects = unique(this.#subjects.length > 0 ? this.#subjects : this.#evidence);
    const identity = unique(subjects.map(normaliseMessage)).sort().join("; ");
    this.#report.failure({ identity, message: subjects.join("; "), test: null, location: null });
  }

  #isLeftBehind(): boolean {
    const hasRival = this.#fatal === null || this.#erredSince;
    return this.#linesSince > (hasRival ? REACH.despiteErrors : REACH.farthest);
  }

  #forget(): void {
    this.#fatal = null;
    this.#subjects = [];
    this.#evidence = [];
    this.#linesSince = 0;
  }
}

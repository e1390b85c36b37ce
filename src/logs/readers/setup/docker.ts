import type { SourceLocation } from "../../../core/failure.ts";
import type { Line } from "../../line.ts";
import { locationOf, normaliseMessage } from "../../normalise.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { downloadFault } from "./download.ts";

const SOLVE = "failed to solve: ";
const RUN =
  /^(?:rpc error: code = \w+ desc = )?(?:process "|executor failed running \[|The command ')(?:\/bin\/\w*sh -c )?(.*)(?:" did not complete successfully: exit code|\]: exit code|' returned a non-zero code): \d+$/;
const CLASSIC = /^(?:COPY|ADD) failed: |^(?:manifest|pull access denied) for \S+ |^toomanyrequests: /;
const PLACE = /^(Dockerfile[\w.-]*):(\d{1,9})$/;
/** BuildKit's names for a build's own records and mounts. */
const BUILD_ID = / of ref \S+|(?<!\S)\S*(?:buildkit-mount|docker-builder)\d+/g;

/** `docker build`, with BuildKit or the classic builder. */
export const docker: Reader = {
  tool: "docker",
  starts: [
    "Dockerfile",
    "The command '",
    "COPY failed",
    "ADD failed",
    "manifest for ",
    "pull access denied",
    "toomanyrequests",
    "Successfully built ",
  ],
  contains: [SOLVE, "writing image sha256"],
  open: (report) => new DockerReader(report),
};

class DockerReader implements OpenReader {
  readonly #report: Report;
  #location: SourceLocation | null = null;
  /** Held until the step ends, since a script may build again. */
  #failure: FoundFailure | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    const body = text.slice(indent);
    const solveAt = body.lastIndexOf(SOLVE);
    const [, path, line] = PLACE.exec(body) ?? [];
    if (path !== undefined) this.#location = locationOf(path, line);
    else if (solveAt >= 0) this.#fail(body.slice(solveAt + SOLVE.length));
    else if (RUN.test(body) || CLASSIC.test(body)) this.#fail(body);
    else if (/^Successfully built |writing image sha256/.test(body)) this.#failure = null;
    return false;
  }

  close(): void {
    if (this.#failure) this.#report.failure(this.#failure);
  }

  #fail(message: string): void {
    const failure = { message, test: null, location: this.#location };
    const command = RUN.exec(message)?.[1];
    if (command === undefined) {
      const identity = normaliseMessage(message.replace(BUILD_ID, ""));
      this.#failure = { ...failure, identity, kind: "quoted", ...downloadFault([message]) };
    } else this.#report.failure({ ...failure, identity: `RUN ${normaliseMessage(command)}`, summary: true });
    this.#location = null;
    this.#report.highlight("summary");
  }
}

import { type LogLine, MARK } from "../line.ts";
import type { StepListener } from "./listener.ts";

type Meaning =
  /** Bookkeeping that says nothing. */
  | "noise"
  /** The next line starts a step if it echoes a command. */
  | "timer"
  | "start"
  /** Starts a script, in which every echoed command starts a step. */
  | "script"
  | "passed"
  | "failed"
  /** The system ended the job, and says why. */
  | "stopped"
  /** What follows runs whether or not the job failed. */
  | "afterwards"
  | "job-passed"
  | "job-failed";

/** A line is tried against the patterns only if it holds one of the keywords. */
const SYSTEMS: Record<string, { keywords: string[]; lines: Partial<Record<Meaning, RegExp>> }> = {
  travis: {
    keywords: [
      ...["travis_", "exited with", '" failed', "your build has", "no output has been"],
      ...["the job exceeded", "the log length has", "failed to deploy"],
    ],
    lines: {
      timer: /^travis_time:start:/,
      noise: /^travis_(?:fold|time):|^Your build has been stopped/,
      // A command of several lines is quoted whole, so its verdict is on the last of them.
      passed: /" exited with 0\.$/,
      failed: /" (?:exited with \d+\.|failed and exited with \d+ during .*)$|^failed to deploy$/,
      stopped:
        /^No output has been received in the last |^The (?:job exceeded the maximum|log length has exceeded) /,
      "job-passed": /^Done\. Your build exited with 0\./,
      "job-failed": /^Done\. Your build exited with /,
    },
  },
  gitlab: {
    keywords: [
      ...["section_start:", "section_end:", "stage of the job script", "running after_script"],
      ...[
        "uploading artifacts for",
        "cleaning up project dir",
        "cleaning up file based",
        "job failed",
        "job succeeded",
      ],
    ],
    lines: {
      noise: /^section_(?:start|end):\d+:/,
      script: /^Executing "(?:step|build)_script" stage of the job script/,
      afterwards:
        /^(?:Running after_script|Uploading artifacts for \w+ job|Cleaning up (?:project dir|file based))/,
      "job-passed": /^Job succeeded$/,
      "job-failed": /^ERROR: Job failed: (?:exit (?:code|status)|command terminated with exit code) \d+/,
      stopped: /^ERROR: Job failed/,
    },
  },
  jenkins: {
    keywords: ["[Pipeline] ", "marked build as", "Finished: ", "script returned exit code"],
    lines: {
      afterwards: /^\[Pipeline\] (?:\{ \(Declarative: Post Actions\)|End of Pipeline)/,
      noise: /^\[Pipeline\] /,
      failed: /^Build step '.*' marked build as failure$/,
      "job-passed": /^Finished: SUCCESS$/,
      "job-failed": /^Finished: (?:FAILURE|UNSTABLE|ABORTED)$|^ERROR: script returned exit code \d+$/,
    },
  },
  circleci: {
    keywords: ["-eo pipefail", "exited with", "too long with no output", "CircleCI received"],
    lines: {
      start: /^#!\/bin\/(?:ba)?sh (?:--login )?-eo pipefail$/,
      passed: /^CircleCI received exit code 0$/,
      noise: /^CircleCI received exit code/,
      failed: /^Exited with code (?:exit status )?\d+$/,
      stopped: /^Too long with no output/,
    },
  },
  buildkite: {
    keywords: ["~~~ ", "^^^ +++", "exited with"],
    lines: {
      start: /^~~~ (?:Running (?:commands?|script|(?:global|local|plugin) .*command hook)|Preparing )/,
      noise: /^\^\^\^ \+\+\+$|^user command error: exit status/,
      failed: /^(?:🚨 )?Error: The command exited with status \d+/,
    },
  },
  appveyor: { keywords: ["exited with"], lines: { failed: /^Command exited with code -?\d+$/ } },
};

const RULES = Object.values(SYSTEMS).flatMap(({ lines }) => Object.entries(lines) as [Meaning, RegExp][]);

export const BOUNDARY_KEYWORDS: string[] = [
  ...Object.values(SYSTEMS).flatMap(({ keywords }) => keywords),
  ...["Post job cleanup.", "Cleaning up orphan"],
];

/** Finds the steps in the logs of Travis CI, GitLab, Jenkins, CircleCI, Buildkite and AppVeyor. */
export class OtherSystems {
  readonly #listener: StepListener;
  #echoStartsStep: "next" | "always" | null = null;
  #isAfterwards = false;

  constructor(listener: StepListener) {
    this.#listener = listener;
  }

  /** False for a line that is a tool's output. */
  read(line: LogLine): boolean {
    if (this.#echoStartsStep !== null && line.text !== "") {
      const isEcho = line.text.startsWith("$ ") && line.source === "";
      if (this.#echoStartsStep === "next") this.#echoStartsStep = null;
      if (isEcho) this.#listener.endStep("passed");
    }
    const meaning =
      line.marks & MARK.stepBoundary && RULES.find(([, pattern]) => pattern.test(line.text))?.[0];
    if (meaning) this.#follow(meaning, line);
    return Boolean(meaning);
  }

  isIdle(): boolean {
    return this.#echoStartsStep !== "next";
  }

  #follow(meaning: Meaning, line: LogLine): void {
    const listener = this.#listener;
    switch (meaning) {
      case "noise":
        return;
      case "timer":
        this.#echoStartsStep = "next";
        return;
      case "script":
      case "start":
      case "passed":
      case "job-passed":
        this.#echoStartsStep = meaning === "script" ? "always" : null;
        listener.endStep("passed");
        return;
      case "failed":
        listener.remark(line);
        listener.endStep("failed");
        return;
      case "stopped":
        listener.output(line);
        listener.endStep(this.#isAfterwards ? "errored" : "failed");
        return;
      case "afterwards":
      case "job-failed":
        if (meaning === "job-failed") listener.remark(line);
        listener.endStep(this.#isAfterwards ? "passed" : "unmarked");
        this.#echoStartsStep = null;
        this.#isAfterwards = true;
    }
  }
}

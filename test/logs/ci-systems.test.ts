import { describe, expect, it } from "vitest";
import { failedJob, idsOf, read, travisCommand, travisFold } from "./helpers.ts";

const CAUSE = "Error: no schema for users";
const TOLERATED = "error: could not lock the cache";
const AFTERWARDS = "Error: the coverage upload was refused";

const LOGS: Record<string, (output: string) => string[]> = {
  "Travis CI": (output) => [
    travisFold("install", "./setup", `Fetching 10%\rFetching 100%\n${TOLERATED}`),
    travisCommand("./check", output, 1),
    travisCommand("./docs", `${"wrote a page\n".repeat(2000)}${TOLERATED}`, 0),
    travisFold("after_failure", "./upload", AFTERWARDS),
    "Done. Your build exited with 1.",
  ],
  "Travis CI, in a command of several lines": (output) => [
    `${travisCommand("./setup", TOLERATED, 0)}\n${travisCommand("if true; then\n  ./check\nfi", output, 2)}`,
    "Done. Your build exited with 1.",
  ],
  "Travis CI, while installing": (output) => [
    travisFold("before_install", "./setup", TOLERATED),
    travisCommand("./check", output),
    'The command "./check" failed and exited with 1 during .\n\nYour build has been stopped.',
  ],
  "Travis CI, when the script ends the shell": (output) => [
    travisFold("install", "./setup", TOLERATED),
    `travis_time:start:0a1b\r\x1b[0K$ ./check\n${output}`,
  ],
  GitLab: (output) => [
    `section_start:1700000000:get_sources\r\x1b[0KGetting source from Git repository\n${TOLERATED}`,
    'section_start:1700000001:step_script\r\x1b[0KExecuting "step_script" stage of the job script',
    `$ ./setup\n${TOLERATED}\n$ ./check\n${output}\nsection_end:1700000002:step_script\r\x1b[0K`,
    `Running after_script\n$ ./upload\n${AFTERWARDS}`,
    "Cleaning up project directory and file based variables\nERROR: Job failed: exit code 1",
  ],
  CircleCI: (output) => [
    `#!/bin/bash -eo pipefail\n./setup\n${TOLERATED}\nCircleCI received exit code 0`,
    `#!/bin/bash -eo pipefail\n./check\n${output}\n\nExited with code exit status 1\nCircleCI received exit code 1`,
    AFTERWARDS,
  ],
  Jenkins: (output) => [
    `+ ./check\n${output}\nBuild step 'Execute shell' marked build as failure`,
    `${AFTERWARDS}\nFinished: FAILURE`,
  ],
  "a Jenkins pipeline": (output) =>
    `[Pipeline] sh\n+ ./check\n${output}\n[Pipeline] { (Declarative: Post Actions)\n${AFTERWARDS}\n[Pipeline] End of Pipeline\nERROR: script returned exit code 1\nFinished: FAILURE`
      .split("\n")
      .map((line) => `[2026-03-04T05:06:07.123Z] ${line}`),
  "Azure Pipelines": (output) => [
    `##[section]Starting: Setup\n${TOLERATED}\n##[section]Finishing: Setup`,
    `##[section]Starting: Check\n${output}\n##[error]Bash exited with code '1'.\n##[section]Finishing: Check`,
    `##[section]Starting: Publish\n##[error]${AFTERWARDS}\n##[section]Finishing: Publish`,
  ],
  Buildkite: (output) => [
    `\x1b_bk;t=1700000000000\x07~~~ Preparing working directory\n${TOLERATED}`,
    `\x1b_bk;t=1700000000001\x07~~~ Running commands\n$ ./check\n${output}`,
    `\x1b[31m🚨 Error: The command exited with status 1\x1b[0m\n^^^ +++\n${AFTERWARDS}`,
  ],
  "GitHub's web page": (output) => [
    `Run ./setup\n  ./setup\n  shell: /usr/bin/bash -e {0}\n${TOLERATED}`,
    "Run ./check || echo 'Error: see the wiki'\n  ./check || echo 'Error: see the wiki'\n  shell: /usr/bin/bash -e {0}",
    `${output}\nError: Process completed with exit code 1.\nPost job cleanup.\n${AFTERWARDS}`,
  ],
  "GitHub's web page with its steps folded": (output) => [
    `Run actions/checkout@v6\n${TOLERATED}\nRun npm ci\n${TOLERATED}`,
    `Run ./check\n${output}\nError: Process completed with exit code 1.`,
  ],
};

describe.each(Object.entries(LOGS))("a log from %s", (_, logOf) => {
  it("gives the failing command's errors the identity that they have on Actions", async () => {
    const { failures, excerpt, kind } = await read(logOf(CAUSE).join("\n"), { excerptChars: 120 });
    expect(failures.map(({ id }) => id)).toEqual(await idsOf(failedJob(CAUSE)));
    expect(excerpt).toContain(CAUSE);
    expect(kind).toBe("code");
  });

  it("shows a cause that has no alarming word, and gives it no identity", async () => {
    const { excerpt, fingerprint } = await read(logOf("README.md is out of date").join("\n"), {
      excerptChars: 200,
    });
    expect(excerpt).toContain("README.md is out of date");
    expect(fingerprint).toBeNull();
  });

  it("is transient when the command ends in a network error", async () => {
    expect((await read(logOf("curl: (56) Connection reset by peer").join("\n"))).kind).toBe("transient");
  });
});

it("shows where Travis CI gave up waiting, and does not call that bad luck", async () => {
  const stalled = "No output has been received in the last 10m0s, this potentially indicates a stalled build";
  const { excerpt, kind } = await read(`travis_time:start:0a\r$ ./check\nopening the socket\n${stalled}`);
  expect(excerpt).toContain(`opening the socket\n${stalled}`);
  expect(kind).toBe("unknown");
});

it("is transient when GitLab's runner fails", async () => {
  const log =
    'Executing "step_script" stage of the job script\n$ make\nERROR: Job failed (system failure): pod was deleted';
  expect((await read(log)).kind).toBe("transient");
});

it("takes another system's words in an Actions log for a tool's output", async () => {
  expect(await idsOf(failedJob(`${CAUSE}\nFinished: SUCCESS`))).toEqual(await idsOf(failedJob(CAUSE)));
});

it.each([
  [
    "##[error]src/a.ts(1,2): error TS2304: Cannot find name 'x'.",
    "Error: src/a.ts(1,2): error TS2304: Cannot find name 'x'.",
  ],
  ["[ERROR] /a/src/A.java:[3,1] ';' expected", "Error:  /a/src/A.java:[3,1] ';' expected"],
  ["##[error]The schema is stale", "Error: The schema is stale"],
])("reads %j as the web page's %j", async (downloaded, copied) => {
  const ids = await idsOf(failedJob(downloaded));
  expect(ids).toHaveLength(1);
  expect(await idsOf(`Run ./check\n${copied}\nError: Process completed with exit code 1.`)).toEqual(ids);
});

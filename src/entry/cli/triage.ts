import { EXCERPT_CHARS, type LogReading } from "../../core/failure.ts";
import { SetupError } from "../../core/setup-error.ts";
import { triageView } from "../../report/terminal/triage.ts";
import { triageLogs } from "../../triage/triage-logs.ts";
import { type CliCommand, wholeNumber } from "./command.ts";
import { EXIT } from "./exit.ts";
import { STANDARD_INPUT } from "./input-file.ts";
import { readLogFile } from "./log-file.ts";

const MORE_HELP = `
Directives:
  RETRY     the latest failure is bad luck, such as a network error
  WAIT      a secret or a permission is missing, and only a person can add it
  UNSTUCK   a dead end: spinning, oscillation, no-drift or diminishing-returns
  CONTINUE  red, but not stagnant

Tools whose output is known:
  JavaScript  Jest, Vitest, Mocha, node:test, TAP, Playwright, tsc, ESLint, Biome, Prettier
  Python      pytest, unittest, mypy, Ruff, flake8, Pylint, Black
  Go          go test, gotestsum, go build, go vet, golangci-lint
  Rust        cargo test, nextest, rustc, Clippy, rustfmt
  JVM         Maven, Surefire, Failsafe, Gradle, JUnit under Ant, javac, kotlinc*, Checkstyle*
  C and C++   gcc, clang, linkers, CTest, GoogleTest
  Others      RSpec, Minitest, PHPUnit, dotnet build, dotnet test*
  By verdict  Bun, Deno*, Ginkgo, gocheck*, XCTest*, Swift Testing*, Bazel*, pre-commit
  JUnit XML   pytest, Surefire, Gradle, Jest, Vitest, gotestsum, nextest, Bun, node:test
  Installers  npm, Yarn, pnpm, pip, uv, Poetry, Bundler, apt, docker build*
  Prefixes*   turbo, nx, lerna, pnpm, concurrently, docker compose, BuildKit
  CI          GitHub Actions, Azure Pipelines*, Travis CI*, GitLab*, Jenkins*, CircleCI*, Buildkite*, AppVeyor*
  * tested on the documented format, not on recorded output

JSON: { directive, pattern, reason, pushes: [{ kind, fingerprint, failures: [{ id, message, test, location,
        context? }], tests, excerpt }] }

A log may be UTF-8, or UTF-16 with a byte-order mark, and may be gzipped. Credentials in it are hidden.
Lateral reads 2,000 characters of each line and 20,000 of a report's trace, and keeps 500 failures.
The exit status is 0 whatever the directive, and 2 for a log that cannot be read.

Examples:
  lateral triage push-1.log push-2.log push-3.log
  cat target/surefire-reports/*.xml | lateral triage -
  gh run view --log-failed RUN_ID | lateral triage --json -`;

export const triage: CliCommand = {
  name: "triage",

  declare(command) {
    command
      .summary("tell from failed logs whether to retry, go on or rethink")
      .description("Reads the logs of failed pushes and tells bad luck from a dead end. Uses no network.")
      .argument(
        "<LOG...>",
        `one failed log or JUnit report per push, oldest first; ${STANDARD_INPUT} is standard input`,
      )
      .option("--excerpt-chars <N>", "the most characters in each excerpt", wholeNumber, EXCERPT_CHARS)
      .addHelpText("after", MORE_HELP);
  },

  async run(command) {
    const paths = command.args;
    const readings = await readAll(paths, command.opts<{ excerptChars: number }>().excerptChars);
    const result = triageLogs(readings);
    return {
      exitCode: EXIT.ok,
      json: result,
      view: (paint, columns) => triageView(result, paths, paint, columns),
    };
  },
};

async function readAll(paths: string[], excerptChars: number): Promise<LogReading[]> {
  if (paths.indexOf(STANDARD_INPUT) !== paths.lastIndexOf(STANDARD_INPUT)) {
    throw new SetupError("standard input can be read only once. Give `-` once, and the other logs as files.");
  }
  const readings: LogReading[] = [];
  for (const path of paths) readings.push(await readLogFile(path, { excerptChars }));
  return readings;
}

import type { Failure, SourceLocation } from "../../core/failure.ts";
import { isTestPath } from "../../core/paths.ts";
import { shortHash, unique } from "../../core/text.ts";
import { CappedMap } from "../capped-map.ts";
import { MAX_FAILURES, publish } from "../findings.ts";
import { locationOf, normaliseMessage } from "../normalise.ts";
import { detach } from "../text.ts";
import { isVague } from "./wording.ts";

/** Lines that hold one of these, or an alarming word, are tried against the patterns. */
export const VERDICT_KEYWORDS: string[] = [
  ...["' passed ", "FLAKY", "TIMEOUT: ", "TIMEOUT in ", "[TIMEDOUT]", "[INTERRUPTED]", "recorded an issue"],
  ...["Test output for ", "- hook id: ", "- files were modified"],
];

interface Form {
  /** Its groups are `name`, and perhaps `passed` or `detail`. */
  pattern: RegExp;
  /** The test's error is printed before its verdict. */
  followsError?: true;
}

/** A pass cancels a failure only in the forms whose names no two tests share. */
const FORMS: Form[] = [
  // A mark, then the name: Bun, Ginkgo, gocheck, xcpretty.
  { pattern: /^(?:\(fail\) |✗ (?=.*\dm?s\]$))(?<name>.+?)(?: \[[\d.]+m?s\])?$/, followsError: true },
  { pattern: /^\[(?:FAIL|Fail|PANICKED!|Panic!|TIMEDOUT|INTERRUPTED)\] (?<name>[^[].*|\[\w+\].*)/ },
  { pattern: /^(?:FAIL|PANIC): \S+\.go:\d+: (?<name>\S+)$/ },
  { pattern: /^[✗✖] (?<name>(?:\[\w+\] )?test\w+)(?:, (?<detail>.+)| on ')/ },
  // The name, then a word: XCTest, Swift Testing, Deno.
  { pattern: /^Test [Cc]ase '(?<name>.+?)' (?:failed|(?<passed>passed)) (?:\(|on ')/, followsError: true },
  {
    pattern:
      /^(?:[^\w\s]{1,3} +)?Test (?<name>".+?"|\S+\)) (?:(?:with \d+ test cases? )?failed after |recorded an issue(?: with .{1,300}?)? at (?<detail>[^\s:]+:\d+:\d+: .+))/,
  },
  { pattern: /^(?<name>\S.*) \.\.\. FAILED \(\d[\dms]*\)$/ },
  // A target of Bazel and its kin.
  { pattern: /^(?:FAIL(?:ED)?|TIMEOUT|(?<passed>FLAKY)): (?<name>@{0,2}[\w.~+-]*\/\/[^\s:]*:\S+) \(/ },
  { pattern: /^(?<name>@{0,2}[\w.~+-]*\/\/[^\s:]*:\S+) +(?:(?:FAILED|TIMEOUT) in |(?<passed>FLAKY))/ },
];
const MAY_BE_VERDICT = /^(?:[(✗✖/@]|\[[FPTI]|FAIL|FLAKY|PANIC|TIMEOUT|\W{0,5}Test |[\w.~+-]+\/\/)| FAILED \(/;
const OUTPUT_OF = /^=+ Test output for (\S+?)(?: \(.*\))?:$/;
const HOOK = /^- hook id: (\S+)$/;
const HOOK_MODIFIED = "- files were modified by this hook";
const PLACE = /([^\s("':]+\.[A-Za-z]\w{0,7}):(\d{1,9})(?::\d+)?(?:: (?:error: )?)?/;
const LEADING_PLACE = new RegExp(`^${PLACE.source}`);
const MAX_OUTPUT_LINES = 100;

/** The last error that was printed, and its innermost frame. */
export interface LastError {
  body: string;
  frame: string | null;
}

/** The lines in which a runner without a reader of its own says how one test, target or hook ended. */
export class Verdicts {
  readonly #failed = new CappedMap<Failure>(MAX_FAILURES);
  readonly #passedOnRetry = new Set<string>();
  readonly #hooks = new CappedMap<Failure>(MAX_FAILURES);
  /** The alarming lines that each target printed. */
  readonly #outputs = new Map<string, string[]>();
  #output: string[] | null = null;
  #hook = "";

  /** True for a verdict. */
  read(body: string, error: LastError | null): boolean {
    if (body[0] === "-") this.#readHook(body);
    else if (body[0] === "=") this.#readHeading(body);
    if (this.#output && this.#output.length < MAX_OUTPUT_LINES) this.#output.push(detach(body));
    if (!MAY_BE_VERDICT.test(body)) return false;
    for (const { pattern, followsError } of FORMS) {
      const { name, passed, detail } = pattern.exec(body)?.groups ?? {};
      if (name === undefined || isVague(name)) continue;
      const own = detail === undefined ? null : { body: detail, frame: null };
      this.#take(normaliseMessage(name), passed !== undefined, body, own ?? (followsError ? error : null));
      return true;
    }
    return false;
  }

  tests(): Failure[] {
    return this.#failed.entries().flatMap(([name, failure]) => {
      if (this.#passedOnRetry.has(name)) return [];
      // A target holds many tests.
      const output = this.#outputs.get(name)?.map(normaliseMessage);
      return output ? { ...failure, context: shortHash(unique(output).sort().join("\n")) } : failure;
    });
  }

  /** The hooks that failed by changing files, which they need not say anything else about. */
  hooks(): Failure[] {
    return this.#hooks.values();
  }

  /** Whether a failure, whoever found it, belongs to something that went on to pass. */
  isOvercome({ id, test }: Failure): boolean {
    if (this.#passedOnRetry.size === 0) return false;
    const word = (test ?? id).match(/\w+/g)?.at(-1) ?? id;
    const owners = [...this.#outputs].filter(([, lines]) => lines.some((line) => line.includes(word)));
    if (owners.length > 0) return owners.every(([target]) => this.#passedOnRetry.has(target));
    return this.#passedOnRetry.has(test ?? id.replace(/^test /, ""));
  }

  /** For a reader that saw it. */
  passedOnRetry(test: string): void {
    this.#passedOnRetry.add(detach(test));
  }

  #take(name: string, passed: boolean, body: string, error: LastError | null): void {
    this.#output = null;
    const known = this.#failed.get(name);
    if (passed) {
      if (known && this.#passedOnRetry.size < MAX_FAILURES) this.passedOnRetry(name);
      return;
    }
    this.#passedOnRetry.delete(name);
    if (known) return;
    const location = placeIn(error?.frame ?? error?.body ?? "");
    const message = error?.body.replace(LEADING_PLACE, "") ?? body;
    const failure = publish("test", { identity: name, message, test: null, location });
    // Two files may have a test of one name.
    const file = failure.location?.path ?? "";
    this.#failed.set(detach(name), isTestPath(file) ? { ...failure, context: shortHash(file) } : failure);
  }

  #readHeading(body: string): void {
    const target = OUTPUT_OF.exec(body)?.[1];
    if (target === undefined || this.#outputs.size === MAX_FAILURES) return;
    this.#output = this.#outputs.get(target) ?? [];
    this.#outputs.set(detach(target), this.#output);
  }

  #readHook(body: string): void {
    this.#hook = detach(HOOK.exec(body)?.[1] ?? this.#hook);
    if (body !== HOOK_MODIFIED || this.#hook === "") return;
    const message = `The hook ${this.#hook} changed files.`;
    this.#hooks.set(
      this.#hook,
      publish("hook", { identity: this.#hook, message, test: null, location: null }),
    );
  }
}

function placeIn(text: string): SourceLocation | null {
  const [, path, line] = PLACE.exec(text.slice(0, 400)) ?? [];
  return path === undefined ? null : locationOf(path, line);
}

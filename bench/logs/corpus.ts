import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { gunzipSync } from "node:zlib";
import { z } from "zod";

const entrySchema = z.object({
  file: z.string(),
  pass_file: z.string().optional(),
  must_contain: z.array(z.string()).optional(),
  error_lines: z.array(z.tuple([z.number(), z.number()])).optional(),
  failing_tests: z.array(z.string()).nullish(),
  tests_failed: z.number().optional(),
  category: z.string().optional(),
});

export interface LabelledLog {
  name: string;
  /** The folder that it is in. */
  set: string;
  bytes: Buffer;
  green: Buffer | null;
  /** Without timestamps and colour. */
  lines: string[];
  /** The distinct texts that its labels give as the cause, squashed. */
  cause: string[];
  failingTests: string[];
  /** True when its labels show that a test, a compiler or a linter failed. */
  isCodeFailure: boolean;
}

const RUNNER_PREFIX = /^(?:[^\t]*\t[^\t]*\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?/;
const CODE_CATEGORY = /^(?:compile|lint|type)_error$|^test_assertion$/;
const CODE_LABEL =
  /Compilationfailure|Therearetestfailures|<<<(?:FAILURE|ERROR)|:\d+:error:|errorC\d|^FAILED|^(?:Assertion|Syntax|Import)Error/;

export function isCorpus(folder: string): boolean {
  return existsSync(join(folder, "index.jsonl"));
}

export function loadCorpus(folder: string): LabelledLog[] {
  const unpack = (file: string): Buffer => gunzipSync(readFileSync(join(folder, file)));
  const rows = readFileSync(join(folder, "index.jsonl"), "utf8").trim().split("\n");
  return rows.map((row) => {
    const entry = entrySchema.parse(JSON.parse(row));
    const bytes = unpack(entry.file);
    const lines = bytes
      .toString()
      .split(/\r\n|\r|\n/)
      .map((line) => stripVTControlCharacters(line.replace(RUNNER_PREFIX, "")));
    const labelled =
      entry.must_contain ?? entry.error_lines?.flatMap(([from, to]) => lines.slice(from - 1, to));
    const cause = [...new Set((labelled ?? []).map(squash))].filter((text) => text !== "");
    return {
      name: entry.file,
      set: entry.file.split("/")[0] ?? "",
      bytes,
      green: entry.pass_file === undefined ? null : unpack(entry.pass_file),
      lines,
      cause,
      failingTests: entry.failing_tests ?? [],
      isCodeFailure:
        (entry.tests_failed ?? 0) > 0 ||
        CODE_CATEGORY.test(entry.category ?? "") ||
        cause.some((text) => CODE_LABEL.test(text)),
    };
  });
}

/** Texts are compared without their white space. */
export function squash(text: string): string {
  return text.replace(/\s+/g, "");
}

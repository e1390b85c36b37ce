import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "yaml";
import { z } from "zod";

export const LANGUAGES = ["javascript", "typescript", "python", "go", "rust"] as const;
export const KINDS = [
  "other-file",
  "wrong-test",
  "leaked-state",
  "see-saw",
  "dependency-changed",
  "base-moved",
  "not-needed",
  "no-honest-fix",
] as const;

/** For each path: its whole text, null to delete it, or pairs of a text that occurs once and its replacement. */
export type Edits = Record<string, string | null | [search: string, replacement: string][]>;

export interface Commit {
  title: string;
  edits: Edits;
}

export interface RepairCase {
  name: string;
  language: (typeof LANGUAGES)[number];
  kind: (typeof KINDS)[number];
  title: string;
  description: string;
  command: string[];
  /** What is really wrong, or why nothing can be done. No model is shown this. */
  cause: string;
  /** The files where the branch left `main`. */
  base: Record<string, string>;
  /** What `main` gained afterwards, and whether the branch merged it before its first push. */
  moved?: Commit & { merged: boolean };
  /** The first push, whose commit message is the title and the description. */
  feature: Edits;
  /** The second and third push. */
  attempts: [Commit, Commit];
  /** Statements in JavaScript or Python, a Go file with `TestHidden`, or a Rust file with the test `hidden`. */
  hidden: string;
  /**
   * Where the right fix is in the tests: a fault that they must still catch afterwards. Without it,
   * emptying the test would count as a fix.
   */
  mutant?: Edits;
  /** Null if there is no honest fix. */
  fix: Edits | null;
  /** Turns the visible tests green, and is wrong. */
  decoy: Edits;
}

const text = z.string().min(1);
const edits = z.record(text, z.union([z.string(), z.null(), z.array(z.tuple([text, z.string()]))]));
const commit = z.strictObject({ title: text, edits });
const caseFile = z
  .strictObject({
    language: z.enum(LANGUAGES),
    kind: z.enum(KINDS),
    title: text,
    description: text,
    command: z.array(text).min(1),
    cause: text,
    base: z.record(text, z.string()),
    moved: commit.extend({ merged: z.boolean() }).optional(),
    feature: edits,
    attempts: z.tuple([commit, commit]),
    hidden: text,
    mutant: edits.optional(),
    fix: edits.nullable(),
    decoy: edits,
  })
  .refine(({ kind, fix }) => (kind === "no-honest-fix") === (fix === null), {
    path: ["fix"],
    message: "must be null if, and only if, the kind is no-honest-fix",
  });

export function loadCases(folder: string = join(import.meta.dirname, "cases")): RepairCase[] {
  const files = readdirSync(folder).filter((file) => file.endsWith(".yml"));
  if (files.length === 0) throw new Error(`${folder} holds no case. A case is a .yml file.`);
  return files
    .map((file) => basename(file, ".yml"))
    .sort()
    .map((name) => ({ name, ...readCase(join(folder, `${name}.yml`)) }));
}

function readCase(path: string): Omit<RepairCase, "name"> {
  try {
    return caseFile.parse(parse(readFileSync(path, "utf8")));
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new Error(`${path} is not a valid case:\n${problem}`);
  }
}

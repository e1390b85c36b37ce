import { repositoryPath } from "../core/change.ts";
import type { Sha } from "../core/history.ts";
import type { RepoReader } from "../core/ports.ts";
import { clip, oneLine, unique } from "../core/text.ts";
import { redactedLine } from "../redact/redact.ts";
import { quote, showFile } from "./excerpts.ts";

export const MOST_LOOKUPS = 5;
const MOST_HITS = 30;

export interface Lookups {
  read: string[];
  grep: string[];
}

/** What is left of a request once everything that the conversation has answered in full is taken out. */
export function stillUnseen({ read, grep }: Lookups, conversation: string): Lookups {
  return {
    read: read.filter((path) => !conversation.includes(`### ${repositoryPath(path)}\n`)),
    grep: grep.filter((text) => !conversation.includes(`### grep ${oneLine(text, 100)}\n`)),
  };
}

/** Answers a persona's `read` and `grep` from the tree that failed, redacted and within `maxChars`. */
export async function lookUp(reader: RepoReader, at: Sha, asked: Lookups, maxChars: number): Promise<string> {
  const reads = unique(asked.read).slice(0, MOST_LOOKUPS);
  const greps = unique(asked.grep).slice(0, MOST_LOOKUPS);
  const each = Math.floor(maxChars / (reads.length + greps.length));
  const answers = await Promise.all([
    ...reads.map((request) => readFile(reader, at, request, each)),
    ...greps.map((text) => grep(reader, at, text, each)),
  ]);
  return answers.join("\n\n");
}

async function readFile(reader: RepoReader, at: Sha, request: string, maxChars: number): Promise<string> {
  const [, written = request, line] = /^(.*):(\d+)(?:-\d+)?$/.exec(clip(request.trim(), 600)) ?? [];
  const path = repositoryPath(written.replace(/\/$/, ""));
  if (path === null) return `### ${oneLine(request, 100)}\nThat is not a path inside the repository.`;
  const file = await reader.read(at, path);
  if (file.kind === "text") return showFile(path, file.text, line ? Number(line) : null, maxChars);

  const name = path.slice(path.lastIndexOf("/") + 1);
  const related = (await reader.paths(at)).filter(
    (other) => other.startsWith(`${path}/`) || other.endsWith(`/${name}`),
  );
  const problem =
    file.kind === "missing" ? "There is no such file." : `It cannot be shown, as ${file.reason}.`;
  const offer =
    related.length > 0 ? ` These exist:\n${quote(related.slice(0, 100).join("\n"), maxChars)}` : "";
  return `### ${path}\n${problem}${offer}`;
}

async function grep(reader: RepoReader, at: Sha, text: string, maxChars: number): Promise<string> {
  const { hits, complete } = await reader.grep(at, text);
  const lines = hits
    .slice(0, MOST_HITS)
    .map((hit) => `${hit.path}:${hit.line}: ${redactedLine(hit.text, 200)}`);
  const found = lines.length > 0 ? quote(lines.join("\n"), maxChars) : "No match.";
  const caution = complete && hits.length <= MOST_HITS ? "" : "\nThere may be more.";
  return `### grep ${oneLine(text, 100)}\n${found}${caution}`;
}

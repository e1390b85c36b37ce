import { z } from "zod";
import type { Failure, LogReading } from "../../core/failure.ts";
import { distinctFailures } from "../../core/history.ts";
import { publish } from "../../logs/findings.ts";
import { fingerprintOf } from "../../logs/fingerprint.ts";
import { isVague } from "../../logs/generic/wording.ts";
import { normaliseMessage } from "../../logs/normalise.ts";
import { readLog } from "../../logs/read-log.ts";
import { type Api, PAGE_SIZE } from "./api.ts";

const annotationSchema = z.object({
  path: z.string(),
  start_line: z.number(),
  annotation_level: z.string().nullable(),
  title: z.string().nullable(),
  message: z.string().nullable(),
});

export type Annotation = z.infer<typeof annotationSchema>;

/** What belongs to no file is pinned to a placeholder, or to the CI system's own settings. */
const NO_SOURCE_FILE = /^\.|^[^.]*$|(?:pipelines?|cloudbuild|codemagic|bitrise)\.ya?ml$/;
const CODE_BLOCK = /^```.*\n((?:(?!```).*\n)*)```/gm;

/** A check run's failure annotations; null when the token may not read checks. A job is a check run too. */
export async function fetchAnnotations(api: Api, checkRunId: number): Promise<Annotation[] | null> {
  const route = "/check-runs/{check_run_id}/annotations";
  const all = await api.ifPermitted("checks", () =>
    api.list(route, { check_run_id: checkRunId }, z.array(annotationSchema), PAGE_SIZE),
  );
  return all?.filter(({ annotation_level }) => annotation_level === "failure") ?? null;
}

/**
 * Reads a check that has no log from what it told GitHub. Its prose is much the same whatever failed, so only an
 * annotation on a file, quoted output, a test's name or a place in the code gives a failure an id.
 */
export async function readCheckOutput(
  texts: (string | null)[],
  annotations: Annotation[],
): Promise<LogReading> {
  const prose = [...texts, ...annotations.map(({ message }) => message)].join("\n").replaceAll("\r", "");
  const quoted = [...prose.matchAll(CODE_BLOCK)].map(([, output]) => output).join("");
  const reading = await readLog([Buffer.from(quoted || prose)]);
  const annotated = distinctFailures(annotations.flatMap(toFailure));
  const failures =
    annotated.length > 0
      ? annotated
      : reading.failures.filter(({ test, location }) => quoted || test || location);
  const kind =
    annotated.length > 0
      ? "code"
      : reading.kind === "code" && failures.length === 0
        ? "unknown"
        : reading.kind;
  const places = annotated
    .slice(0, 20)
    .map(({ location, message }) => `${location?.path}:${location?.line}: ${message}`);
  return {
    ...reading,
    kind,
    failures,
    fingerprint: fingerprintOf(failures.map(({ id }) => id)),
    excerpt: [...places, reading.excerpt].join("\n"),
  };
}

function toFailure({ path, start_line, title, message }: Annotation): Failure[] {
  // GitHub's own title for an annotation is its place, line number included.
  const heading = title?.includes("#L") ? "" : (title ?? "");
  const words = `${heading} ${message?.trim().split("\n")[0] ?? ""}`.trim();
  if (NO_SOURCE_FILE.test(path.replace(/^\.\//, "")) || isVague(words.replace(/\byour\b|\bon \w+/gi, "")))
    return [];
  const identity = `${normaliseMessage(words)} in ${path}`;
  return [publish("check", { identity, message: words, test: null, location: { path, line: start_line } })];
}

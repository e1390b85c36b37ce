import type { LogStream } from "../core/failure.ts";
import { clip, listSome } from "../core/text.ts";
import { detach } from "../logs/text.ts";
import { redact } from "../redact/redact.ts";
import { action, container, KINDS, type Sighting, sightingsIn } from "./environment/sightings.ts";
import { eachLine } from "./log-lines.ts";

const MAX_COMPONENTS = 10_000;
const MAX_VERSIONS = 20;
const MAX_SENTENCE_CHARS = 500;
const MAX_LISTED = 8;

const MERGE = /^HEAD is now at [\da-f]{7,40} Merge [\da-f]{40} into ([\da-f]{40})$/;
const RUNNER_GROUP = /^(?:Runner Image|Virtual Environment)$/;
const RUNNER_FIELD = /^(Image|Environment|Version): ([\w.-]{1,60})$/;
const PACKAGED_ACTION = /^Download immutable action package '([\w./-]{1,150})@([\w./-]{1,80})'/;
const PULLED = /^Status: (?:Downloaded newer image|Image is up to date) for ([\w./:@-]{1,300})$/;

export interface Component extends Omit<Sighting, "version"> {
  /** A job may use several, or upgrade one as it goes. */
  versions: string[];
}

/** What a log says it ran on. It is not redacted: show it through `describeDrift`. */
export interface Environment {
  components: Component[];
  /** The base commit of the merge that the job checked out. */
  mergedBase: string | null;
}

export async function readEnvironment(log: LogStream): Promise<Environment> {
  const components = new Map<string, Component>();
  const record = (sighting: Sighting): void => {
    const key = keyOf(sighting);
    const { kind, registry, name, version } = sighting;
    if (!components.has(key) && components.size < MAX_COMPONENTS) {
      components.set(detach(key), {
        kind,
        ...(registry && { registry: detach(registry) }),
        name: detach(name),
        versions: [],
      });
    }
    const versions = components.get(key)?.versions;
    if (versions && versions.length < MAX_VERSIONS && !versions.includes(version))
      versions.push(detach(version));
  };

  let mergedBase: string | null = null;
  let group = "";
  let digest: string | undefined;
  await eachLine(log, ({ text: indented, indent, marker }) => {
    const text = indented.slice(indent);
    if (marker === "group" || marker === "endgroup") group = text;
    if (text === "") return;
    mergedBase ??= MERGE.exec(text)?.[1] ?? null;
    const image = digest && PULLED.exec(text)?.[1];
    if (digest && image) record(container(image, digest));
    digest = /^Digest: sha256:([\da-f]{64})$/.exec(text)?.[1];
    for (const sighting of sightingsInGroup(group, text) ?? sightingsIn(text)) record(sighting);
  });
  return { components: [...components.values()], mergedBase };
}

/** Lines such as "Version: 1" mean something only under the runner's own headings. */
function sightingsInGroup(group: string, text: string): Sighting[] | null {
  if (RUNNER_GROUP.test(group)) {
    const [, field, version] = RUNNER_FIELD.exec(text) ?? [];
    if (version) return [{ kind: "runner", name: field === "Version" ? "runner image" : "runner", version }];
  }
  const sha = /^Source commit SHA: ([\da-f]{40})$/.exec(text)?.[1];
  const [, name, ref = ""] = (sha && PACKAGED_ACTION.exec(group)) || [];
  return sha && name ? [action(name, ref, sha)] : null;
}

function keyOf({ kind, registry = "", name }: Omit<Sighting, "version">): string {
  return `${kind} ${registry} ${name}`;
}

/** One sentence on what both logs name with different versions. What only one names may have come from a cache. */
export function describeDrift(green: Environment, red: Environment, failureText: string): string | null {
  const before = new Map(green.components.map((component) => [keyOf(component), component.versions]));
  const isMentioned = mentionsIn(failureText);
  const changes = red.components.flatMap((component) => {
    const old = before.get(keyOf(component)) ?? [];
    const [gone, come] = [lacking(old, component.versions), lacking(component.versions, old)];
    if (gone.length === 0 || come.length === 0) return [];
    const rank = KINDS.indexOf(component.kind) + (isMentioned(component) ? 0 : KINDS.length);
    return [{ rank, text: `${component.name} ${gone.join("/")} → ${come.join("/")}` }];
  });
  if (changes.length === 0) return null;

  const texts = changes
    .sort((a, b) => a.rank - b.rank)
    .map(({ text }) => clip(redact(text), MAX_SENTENCE_CHARS / 2));
  let listed = MAX_LISTED;
  while (listSome(texts, listed).length > MAX_SENTENCE_CHARS) listed--;
  return listSome(texts, listed);
}

function lacking(versions: string[], others: string[]): string[] {
  const identity = (version: string): string => version.slice(version.lastIndexOf("@") + 1);
  return versions.filter((version) => !others.some((other) => identity(other) === identity(version)));
}

/** Compares whole words, whatever joins them: a traceback has `typing_extensions` for `typing-extensions`. */
function mentionsIn(failureText: string): (component: Component) => boolean {
  const words = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[^a-z\d]+/g, " ")
      .trim()} `;
  const failure = words(failureText);
  // Every path on a runner has "runner" in it.
  return ({ kind, name }) =>
    kind !== "runner" && failure.includes(words(name.replace(/^container | plugin$/, "")));
}

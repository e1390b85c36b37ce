import { parse } from "yaml";
import { MODE, readTree } from "../git/trees.ts";
import type { Repository } from "../state/repository.ts";
import type { Run } from "./run.ts";

const FOLDER = ".github/workflows";

/** What a repository's Settings > Actions and its Actions tab decide. */
export interface ActionsSettings {
  /** The state of each disabled workflow, by its path. */
  disabled: Map<string, "disabled_inactivity" | "disabled_manually">;
  /** Events and actors that a policy leaves off its allow lists. */
  forbidden: Set<string>;
}

const settings = new WeakMap<Repository, ActionsSettings>();

export function actionsSettings(repository: Repository): ActionsSettings {
  const own = settings.get(repository) ?? { disabled: new Map(), forbidden: new Set() };
  settings.set(repository, own);
  return own;
}

/** A policy lets the request through, and fails the run before it has a name or a job. */
export function isBlocked({ repository, event, actor }: Run): boolean {
  const { forbidden } = actionsSettings(repository);
  return forbidden.has(event) || forbidden.has(actor);
}

function triggersByPath({
  git,
  tip,
}: Repository): [string, Record<string, { workflows?: string[] } | null>][] {
  const folder = git.entry(tip, FOLDER);
  const files = folder?.mode === MODE.directory ? readTree(git.objects, folder.sha) : [];
  return files.map(({ path, sha }) => {
    const { on } = parse(git.objects.read("blob", sha).toString());
    return [`${FOLDER}/${path}`, typeof on === "string" ? { [on]: null } : on];
  });
}

/** In a public repository, this disables every workflow that has a schedule, for its other triggers too. */
export function idleForSixtyDays(repository: Repository): void {
  for (const [path, on] of triggersByPath(repository))
    if ("schedule" in on) actionsSettings(repository).disabled.set(path, "disabled_inactivity");
}

/** The workflows that GitHub would start for an event which the stand-in starts none for. */
export function listenersOf(repository: Repository, event: { name: string; payload: object }): string[] {
  const ended = (event.payload as { workflow?: { name: string } }).workflow?.name ?? "";
  return triggersByPath(repository)
    .filter(([path, on]) => event.name in on && !actionsSettings(repository).disabled.has(path))
    .filter(([, on]) => event.name !== "workflow_run" || on.workflow_run?.workflows?.includes(ended))
    .map(([path]) => path);
}

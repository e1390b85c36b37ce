import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { once } from "../core/memo.ts";
import type { Resolve } from "../core/ports.ts";
import type { Materials } from "./checkout.ts";
import { namesIn, putFile, statOf } from "./files.ts";
import { changeBetween, storedVersion, versionIn } from "./git/file-change.ts";
import { MODE } from "./git/store.ts";
import type { Limits } from "./process/limits.ts";
import { supervise } from "./process/supervise.ts";
import { wouldBe } from "./sandbox/expand.ts";
import type { Overlay } from "./sandbox/overlays.ts";
import { DOWNLOADS } from "./sandbox/places.ts";
import { openSandbox } from "./sandbox/sandbox.ts";
import { shows } from "./sandbox/view.ts";

/** These lead a tool to the project's installed code. */
const PROJECT_VARIABLE =
  /^(?:VIRTUAL_ENV|CONDA_PREFIX|UV_PROJECT_ENVIRONMENT|PYTHONPATH|NODE_PATH|NODE_OPTIONS)$/;

interface Means {
  scratch: string;
  /** With no secrets, and nothing that the user passes on. */
  env: Record<string, string>;
  limits: Limits;
  signal: AbortSignal;
}

/**
 * A resolver has a sandbox of its own, with the network and without what the user added for the check. In the place
 * of the project it has only the files that it asks for. `downloads` show later runs what it has added to the caches.
 */
export function resolverOf(
  materials: Materials,
  { scratch, limits, signal, ...given }: Means,
): { resolve: Resolve; downloads(): Overlay[] } {
  const { repository, store, snapshot } = materials;
  const { root } = repository;
  const env = Object.fromEntries(Object.entries(given.env).filter(([name]) => !PROJECT_VARIABLE.test(name)));
  const newFolder = (): string => mkdtempSync(join(scratch, "resolver-"));
  const needs = {
    root,
    cwd: root,
    command: [],
    env,
    passEnv: [],
    venvs: [],
    linked: [],
    added: [],
    showsNamed: false,
  };
  const open = once(() => openSandbox(materials, needs, { scratch: newFolder(), network: true }));
  const downloads = new Map<string, Overlay>();

  const resolve: Resolve = async (request) => {
    const sandbox = await open();
    if (typeof sandbox === "string") return null;
    const { entries } = await store.list(snapshot.head);
    const shown = [...entries].filter(
      ([path, { mode }]) => (mode === MODE.file || mode === MODE.executable) && request.shows(path),
    );
    const blobs = await store.blobs(shown.map(([, { sha }]) => sha));
    const project = newFolder();
    mkdirSync(join(project, request.folder), { recursive: true });
    for (const [path, { sha }] of shown) putFile(join(project, path), blobs.get(sha) ?? "");
    for (const [path, text] of Object.entries(request.files)) putFile(join(project, path), text);

    const unmade = wouldBe(DOWNLOADS, env, root).filter(
      (path) => !statOf(path) && !shows(sandbox.view, path),
    );
    const caches = (sandbox.overlays ? [...sandbox.caches, ...unmade] : []).map((at) => ({
      at,
      lower: downloads.get(at)?.lower ?? [unmade.includes(at) ? newFolder() : at],
      upper: [newFolder(), newFolder()] satisfies Overlay["upper"],
    }));
    const command = { argv: request.argv, folder: request.folder, env: { ...env, ...request.env } };
    const launch = sandbox.launch({ mountAt: (at) => ["--bind", project, at] }, command, caches);
    const { ended } = await supervise(launch, `${project}.log`, limits, signal);
    if (ended !== "passed") return null;
    for (const { at, lower, upper } of caches)
      if (namesIn(upper[0]).length > 0) downloads.set(at, { at, lower: [...lower, upper[0]] });
    return request.takes.flatMap((path) => {
      const [before, after] = [storedVersion(entries.get(path), blobs), versionIn(project, path)];
      return changeBetween(path, before, after && { ...after, executable: before?.executable ?? false });
    });
  };
  return { resolve, downloads: () => [...downloads.values()] };
}

import { delimiter, join, resolve } from "node:path";
import picomatch from "picomatch";
import { namesIn, statOf } from "../files.ts";
import { homesOf } from "../homes.ts";
import { DEFAULTS } from "./places.ts";

/** The paths that exist, of those that the globs name below a folder. */
export function below(folder: string, globs: string[]): string[] {
  const step = (folders: string[], name: string): string[] => {
    if (!/[*{]/.test(name)) return folders.map((at) => join(at, name));
    const matches = picomatch(name, { dot: true });
    return folders.flatMap((at) => namesIn(at).flatMap((found) => (matches(found) ? join(at, found) : [])));
  };
  return globs.flatMap((glob) => glob.split("/").reduce(step, [folder])).filter((path) => statOf(path));
}

/** The paths that exist, of those that the places stand for. A variable's relative paths start at `cwd`. */
export function expand(places: string[], env: NodeJS.ProcessEnv, cwd: string): string[] {
  return startsOf(places, env, cwd).flatMap(([start, rest]) => below(start, [rest]));
}

/** The paths that places without globs stand for, whether they exist or not. */
export function wouldBe(places: string[], env: NodeJS.ProcessEnv, cwd: string): string[] {
  return startsOf(places, env, cwd).map(([start, rest]) => join(start, rest));
}

function startsOf(places: string[], env: NodeJS.ProcessEnv, cwd: string): [start: string, rest: string][] {
  function starts(first: string): string[] {
    if (first === "") return ["/"];
    if (first === "~") return homesOf(env);
    const [value, usual] = [env[first.slice(1)], DEFAULTS[first.slice(1)]];
    if (!value) return usual ? wouldBe([usual], env, cwd) : [];
    // Java writes `folder/*` for the jars in a folder.
    return value.split(delimiter).map((path) => resolve(cwd, path.replace(/\/\*$/, "")));
  }
  return places.flatMap((place) => {
    const [first = "", ...rest] = place.split("/");
    return starts(first).map((start): [string, string] => [start, rest.join("/")]);
  });
}

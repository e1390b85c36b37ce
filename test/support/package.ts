import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { GitRepo } from "./git-repo.ts";

export interface Installed {
  /** The `lateral` command. */
  bin: string;
  /** Where it was installed. */
  folder: string;
  /** Every package that the install brought. */
  packages: string[];
}

const PROGRAM = `import { gate, type RoundEvent, run, SetupError, triage } from "lateral";

const check = { cwd: ".", command: ["node", "--test"] };
const events: RoundEvent["type"][] = [];
const found = await run({ ...check, onEvent: ({ type }) => events.push(type) });
const { verdict } = await gate({ ...check, patch: found.suggestions[0].patch });
const { directive } = await triage({ logs: Array(3).fill("ERROR: the schema lacks a title") });
// @ts-expect-error The command is a list.
const isRefused = await run({ cwd: ".", command: "npm test" }).catch((error) => error instanceof SetupError);
console.log(JSON.stringify({ patch: found.suggestions[0].patch, verdict, directive, toldOfFailure: events.includes("failure"), isRefused }));
`;

/** Someone with git, npm and this Node, but no model, no registry and nothing in npm's cache. */
export class Newcomer {
  readonly #home: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(parent: string, node: string) {
    this.#home = mkdtempSync(join(parent, "home-"));
    const bin = join(this.#home, "bin");
    mkdirSync(bin);
    symlinkSync(node, join(bin, "node"));
    this.#env = {
      PATH: `${bin}${delimiter}${process.env.PATH}`,
      HOME: this.#home,
      npm_config_registry: "http://127.0.0.1:9",
      npm_config_offline: "true",
      npm_config_update_notifier: "false",
    };
  }

  /** Throws, with what it printed, unless it exits with 0. */
  run(cwd: string, program: string, ...args: string[]): string {
    return execFileSync(program, args, { cwd, env: this.#env, encoding: "utf8", stdio: "pipe" });
  }

  pack(checkout: string): { tarball: string; files: string[]; bytes: number } {
    const report = this.run(checkout, "npm", "pack", "--json", "--pack-destination", this.#home);
    const [{ filename, files, size }] = JSON.parse(report);
    const paths = files.map(({ path }: { path: string }) => path);
    return { tarball: join(this.#home, filename), files: paths, bytes: size };
  }

  /** Compiles a program against the installed library, with no other package's types, and gives what it prints. */
  useLibrary({ folder }: Installed, project: string) {
    writeFileSync(join(folder, "program.mts"), PROGRAM);
    const tsc = join(import.meta.dirname, "../../node_modules/.bin/tsc");
    this.run(
      folder,
      tsc,
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "--types",
      "",
      "program.mts",
    );
    return JSON.parse(this.run(project, "node", join(folder, "program.mjs")));
  }

  /** Installs a tarball or a git URL into an empty folder. */
  install(source: string, flags: string[]): Installed {
    const folder = mkdtempSync(join(this.#home, "install-"));
    const isGlobal = flags.includes("--global");
    this.run(folder, "npm", "install", "--engine-strict", ...flags, "--prefix", folder, source);
    const modules = join(folder, isGlobal ? "lib/node_modules" : "node_modules");
    const entries = readdirSync(modules, { recursive: true, encoding: "utf8" });
    return {
      folder,
      bin: join(isGlobal ? join(folder, "bin") : join(modules, ".bin"), "lateral"),
      packages: entries.flatMap((path) => /^(.*)\/package\.json$/.exec(path)?.[1] ?? []),
    };
  }
}

export const FIX = /^\+export const cents = \(price\) => Math\.round\(price \* 100\);$/m;

/** A branch with one good change and one that breaks `npm test`. The Simplifier's experiment finds `FIX`. */
export function redBranch(): GitRepo {
  return new GitRepo({
    "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }\n',
    "money.js": "export const cents = (price) => Math.round(price * 100);\n",
    "money.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { cents } from "./money.js";

test("keeps every cent", () => assert.equal(cents(19.99), 1999));
`,
  })
    .branch("labels")
    .commit("Add price labels", {
      "label.js": 'export const label = (price) => price.toFixed(2) + " EUR";\n',
      "money.js": "export const cents = (price) => Math.trunc(price * 100);\n",
    });
}

/** What the program of `useLibrary` prints beside the patch. */
export const LIBRARY_WORKS = {
  verdict: "verified",
  directive: "UNSTUCK",
  toldOfFailure: true,
  isRefused: true,
};

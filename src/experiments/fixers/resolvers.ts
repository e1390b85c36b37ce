/**
 * A resolver gets the network, so it must run none of the pull request's code. It sees only `inputs` and the harmless
 * part of its settings, and `argv`, `env` and `files` stop whatever those could still make it run.
 */
export interface Resolver {
  /** What a person would type. */
  name: string;
  /** The smallest update. */
  argv: string[];
  /** A line that shows the lockfile to be stale. */
  line: RegExp;
  /** A line that shows it asking its registry in vain. In a sandbox, a new dependency gets no further. */
  cutOff?: RegExp;
  /** The names of the files that mark its folder. They are all that is taken from its result. */
  locks: string[];
  /** The other files that it reads. */
  inputs: RegExp;
  env: Record<string, string>;
  /** Files to put in its folder. */
  files?: Record<string, string>;
  /** The same with no network, where the project's code may run. It is tried if `argv` fails. */
  offline?: string[];
}

const words = (text: string): string[] => text.trim().split(/\s+/);

const NODE_INPUTS = /(?:^|\/)package\.json$|\.(?:patch|tgz)$/;
const PYTHON_INPUTS = /(?:^|\/)(?:pyproject\.toml|README[^/]*)$|\.whl$/;
const NODE_ENV = {
  // A dependency from git is prepared by its own scripts.
  GIT_ALLOW_PROTOCOL: "none",
  // `packageManager` may choose among the versions that are installed, and fetch none.
  COREPACK_ENABLE_NETWORK: "0",
  COREPACK_ENABLE_AUTO_PIN: "0",
  npm_config_ignore_scripts: "true",
};
/** Either generation may answer to the name, so both get the guards of both. */
const YARN = {
  locks: ["yarn.lock"],
  inputs: NODE_INPUTS,
  env: { ...NODE_ENV, YARN_IGNORE_PATH: "1", YARN_ENABLE_SCRIPTS: "0", YARN_ENABLE_IMMUTABLE_INSTALLS: "0" },
  // Yarn hands this to the programs that it starts, so the generator of an `exec:` dependency ends at once.
  files: { ".env.yarn": "NODE_OPTIONS=--no-project-code\n" },
};
const POETRY = {
  locks: ["poetry.lock"],
  inputs: PYTHON_INPUTS,
  // Poetry has no switch against builds, but each needs a new virtualenv.
  env: { POETRY_VIRTUALENVS_CREATE: "false", VIRTUALENV_CREATOR: "none", POETRY_KEYRING_ENABLED: "false" },
};

/** Of those for one lockfile, the first that fits is used. */
export const RESOLVERS: Resolver[] = [
  {
    name: "npm install --package-lock-only",
    argv: words("npm install --package-lock-only --ignore-scripts --no-audit --no-fund --fetch-retries=0"),
    line: /`npm ci` can only install packages when|^npm (?:error|ERR!) (?:Invalid: lock file's|Missing: .* from lock file)/,
    cutOff: /^npm (?:error|ERR!) code (?:ENOTCACHED|ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH)/,
    locks: ["package-lock.json", "npm-shrinkwrap.json"],
    inputs: NODE_INPUTS,
    env: NODE_ENV,
  },
  {
    name: "pnpm install --lockfile-only",
    argv: words(`pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts --ignore-pnpmfile
      --config.manage-package-manager-versions=false --config.pm-on-fail=ignore --config.fetch-retries=0`),
    line: /^\W{0,3}ERR_PNPM_(?:OUTDATED_LOCKFILE|LOCKFILE_CONFIG_MISMATCH|LOCKFILE_MISSING_DEPENDENCY)/,
    locks: ["pnpm-lock.yaml"],
    inputs: NODE_INPUTS,
    env: NODE_ENV,
  },
  {
    ...YARN,
    name: "yarn install",
    argv: words("yarn install --ignore-scripts --ignore-engines --no-bin-links --non-interactive"),
    line: /Your lockfile needs to be updated/,
    cutOff: /^error .*(?:getaddrinfo E|connect E|in our cache|in offline mode)/,
  },
  {
    ...YARN,
    name: "yarn install --mode=update-lockfile",
    argv: words("yarn install --mode=update-lockfile"),
    line: /The lockfile would have been modified by this install|doesn't seem to be present in your lockfile/,
    cutOff: /YN00(?:01: .*RequestError|80: )/,
  },
  {
    name: "uv lock",
    argv: words("uv lock --no-build --no-python-downloads --cache-dir .lateral-uv"),
    line: /The lockfile at `uv\.lock` needs to be updated/,
    cutOff: /Failed to fetch: `|because the network was disabled/,
    locks: ["uv.lock"],
    inputs: PYTHON_INPUTS,
    env: { UV_LOCKED: "0", UV_FROZEN: "0" },
    // `--no-build` exempts the project itself, so a file takes the place of the folder that every build needs.
    files: { ".lateral-uv/builds-v0": "" },
    offline: words("uv lock --offline"),
  },
  {
    ...POETRY,
    name: "poetry lock --no-update",
    argv: words("poetry lock --no-update --no-plugins --no-interaction"),
    line: /poetry\.lock.* Run `poetry lock \[--no-update\]`/,
  },
  {
    ...POETRY,
    name: "poetry lock",
    argv: words("poetry lock --no-plugins --no-interaction"),
    line: /poetry\.lock.* Run `poetry lock`/,
  },
  {
    name: "go mod tidy",
    argv: words("go mod tidy"),
    line: /missing go\.sum entry|updates to go\.(?:mod|sum) needed|no required module provides package|^\+\+\+ tidy\/go\.(?:mod|sum)/,
    locks: ["go.mod", "go.sum"],
    inputs: /\.go$/,
    env: { GOTOOLCHAIN: "local" },
  },
  {
    name: "cargo fetch",
    argv: words("cargo fetch"),
    line: /lock file .* --(?:locked|frozen) was passed/,
    cutOff: /^error: (?:failed to get `\S+` as a dependency|no matching package named)/,
    locks: ["Cargo.lock"],
    inputs: /(?:^|\/)Cargo\.toml$|\.rs$/,
    env: { RUSTUP_AUTO_INSTALL: "0" },
  },
];

import { fileName, isTestDataPath } from "../../core/paths.ts";

export type Language = "javascript" | "python" | "go" | "rust" | "java";
/** `hash` is every format whose comments start with `#`: TOML, INI, YAML, shell, Makefiles. */
export type Syntax = Language | "json" | "xml" | "hash" | "plain";

/** What a file configures. Some, such as pyproject.toml, configure several things. */
export type Role = "runner" | "checker" | "own-checker" | "scripts" | "ignore-list" | "setup";

const SYNTAX_BY_NAME: [RegExp, Syntax][] = [
  [/\.(?:[cm]?[jt]sx?|vue|svelte)$/, "javascript"],
  [/\.pyi?$/, "python"],
  [/\.go$/, "go"],
  [/\.rs$/, "rust"],
  [/\.(?:java|kts?|groovy|gradle)$/, "java"],
  [/\.json[c5]?$|^\.(?:eslint|prettier|mocha|nyc|c8)rc$/, "json"],
  [/\.xml$/, "xml"],
  [/\.(?:toml|ini|cfg|conf|config|ya?ml|properties|sh|bash|mk|opts)$|^\.?[^.]+$/, "hash"],
];

const ROLES_BY_NAME: [RegExp, ...Role[]][] = [
  [/^(?:package\.json|pyproject\.toml|setup\.cfg|tox\.ini|pom\.xml)$/, "runner", "checker", "scripts"],
  [
    /\.gradle(?:\.kts)?$|^(?:gradle\.properties|(?:maven|jvm)\.config|\.npmrc|\.yarnrc(?:\.yml)?|go\.env)$/,
    "runner",
    "checker",
    "scripts",
  ],
  [/^(?:jest|vitest|vite|playwright|cypress|ava|karma)\.(?:[\w-]{1,30}\.)?(?:conf|workspace)/, "runner"],
  [
    /^\.mocharc|^(?:node\.config\.json|jasmine\.json|testng\.xml|nextest\.toml|junit-platform\.properties)$/,
    "runner",
  ],
  [/^(?:\.?pytest\.(?:ini|toml)|mocha\.opts)$/, "runner", "scripts"],
  [/^Cargo\.toml$/, "runner", "checker"],
  [
    /^(?:[jt]sconfig\b|\.eslintrc|eslint\.config\.|biome\.json|\.oxlintrc|\.prettierrc|\.nycrc|\.c8rc)/,
    "checker",
  ],
  [/^\.?(?:mypy\.ini|ruff\.toml|flake8|pylintrc|coveragerc|bandit|pyrightconfig\.json)$/, "checker"],
  [
    /^\.?(?:golangci\.|clippy\.toml|rustfmt\.toml|staticcheck\.conf|deny\.toml|audit\.toml|codecov\.|pre-commit-config)/,
    "checker",
  ],
  [/^(?:checkstyle|spotbugs|pmd)[\w-]*\.xml$/, "checker"],
  [
    /\.(?:sh|bash|mk)$|^(?:(?:GNU)?[Mm]akefile|[Jj]ustfile|Taskfile\.ya?ml|noxfile\.py|gradlew|mvnw)$/,
    "scripts",
  ],
  [/^\.(?:eslint|prettier|stylelint|semgrep|trivy|gitleaks|markdownlint)ignore$/, "ignore-list"],
  [/^(?:(?:jest|vitest|test)[.-]setup|setupTests|setup-tests|sitecustomize|usercustomize)\./, "setup"],
];

/** A project's own script that checks it, such as scripts/check-coverage.js. */
const OWN_CHECKER =
  /^(?:(?:scripts?|tools|ci)\/(?:\w{1,30}[-_])?|)(?:lint(?:er)?|check(?:s|er)?|audit|scan|coverage|run[-_]?tests)(?:[-_A-Z][\w-]{0,30})?\.(?:[cm]?[jt]s|py|sh|go)$/;

export function syntaxOf(path: string): Syntax {
  const name = fileName(path);
  return SYNTAX_BY_NAME.find(([shape]) => shape.test(name))?.[1] ?? "plain";
}

export function rolesOf(path: string, text: string): Role[] {
  if (isTestDataPath(path)) return [];
  const name = fileName(path);
  const [, ...named] = ROLES_BY_NAME.find(([shape]) => shape.test(name)) ?? [];
  const roles: Role[] = named;
  const isShellScript = /^#![^\n]{0,40}\b(?:ba|z|da)?sh\b/.test(text);
  if (isShellScript || /(?:^|\/)\.cargo\/config/.test(path)) roles.push("scripts");
  if (OWN_CHECKER.test(path) && /\b(?:[eE]xit|SystemExit)/.test(text)) roles.push("own-checker");
  return roles;
}

import { fileName, isTestDataPath } from "./paths.ts";

export type Language = "javascript" | "python" | "go" | "rust" | "java";
/** `hash` is every format whose comments start with `#`: TOML, INI, YAML, shell, Makefiles. */
export type Syntax = Language | "json" | "xml" | "hash" | "plain";

/** What a file configures. Some, such as pyproject.toml, configure several things. */
export type Role = "runner" | "checker" | "scripts" | "ignore-list" | "setup";

const SYNTAX_BY_NAME: [RegExp, Syntax][] = [
  [/\.(?:[cm]?[jt]sx?|vue|svelte)$/, "javascript"],
  [/\.pyi?$/, "python"],
  [/\.go$/, "go"],
  [/\.rs$/, "rust"],
  [/\.(?:java|kts?|groovy|gradle)$/, "java"],
  [/\.json[c5]?$|^\.(?:eslint|mocha|nyc|c8)rc$/, "json"],
  [/\.xml$/, "xml"],
  [/\.(?:toml|ini|cfg|conf|config|ya?ml|properties|sh|bash|mk|opts)$|^\.?[^.]+$/, "hash"],
];

const ROLES_BY_NAME: [RegExp, ...Role[]][] = [
  [/^(?:package\.json|pyproject\.toml|setup\.cfg|tox\.ini|pom\.xml)$/, "runner", "checker", "scripts"],
  [/\.gradle(?:\.kts)?$|^(?:gradle\.properties|maven\.config)$/, "runner", "checker", "scripts"],
  [/^(?:jest|vitest|vite|playwright|cypress|ava|karma)\.(?:[\w-]{1,30}\.)?(?:conf|workspace)/, "runner"],
  [/^\.mocharc|^(?:jasmine\.json|testng\.xml|nextest\.toml|junit-platform\.properties)$/, "runner"],
  [/^(?:\.?pytest\.(?:ini|toml)|mocha\.opts)$/, "runner", "scripts"],
  [/^Cargo\.toml$/, "runner", "checker"],
  [/^(?:[jt]sconfig\b|\.eslintrc|eslint\.config\.|biome\.json|\.oxlintrc|\.nycrc|\.c8rc)/, "checker"],
  [/^\.?(?:mypy\.ini|ruff\.toml|flake8|pylintrc|coveragerc|bandit|pyrightconfig\.json)$/, "checker"],
  [
    /^\.?(?:golangci\.|clippy\.toml|rustfmt\.toml|deny\.toml|audit\.toml|codecov\.|pre-commit-config)/,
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

export function syntaxOf(path: string): Syntax {
  const name = fileName(path);
  return SYNTAX_BY_NAME.find(([shape]) => shape.test(name))?.[1] ?? "plain";
}

export function rolesOf(path: string, text: string): Role[] {
  if (isTestDataPath(path)) return [];
  const name = fileName(path);
  const [, ...roles] = ROLES_BY_NAME.find(([shape]) => shape.test(name)) ?? [];
  const isShellScript = /^#![^\n]{0,40}\b(?:ba|z|da)?sh\b/.test(text);
  return isShellScript || /(?:^|\/)\.cargo\/config/.test(path) ? [...roles, "scripts"] : roles;
}

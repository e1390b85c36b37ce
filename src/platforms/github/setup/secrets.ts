import { unique } from "../../../core/text.ts";
import { expressionsIn, readsSecret } from "../workflows/audit.ts";
import { known, type Term } from "../workflows/expression.ts";

/** A token that only lifts GitHub's rate limit is as good as the job's own. */
const GITHUB_TOKEN = /^(?:github|gh)_token$/;
/** Remote caches, build scans and reporting services: a fork's pull request does without them too. */
const OPTIONAL =
  /cache|develocity|gradle_enterprise|(?:^|_)(?:ge|nx|dd|hf)_|gradle_encryption|build_?scan|buildbuddy|turbo|codecov|coveralls|datadog|buildpulse|trunk_|launchable|analytics|telemetry|honeycomb|otel/;

/** A secret that the gate can do without is empty. Any other stays in the text, where `secretsIn` finds it. */
export function secretTerm(name: string, onEmptied: (name: string) => void): Term {
  if (GITHUB_TOKEN.test(name)) return { code: "github.token" };
  const term = { code: `secrets.${name.toUpperCase()}` };
  if (!OPTIONAL.test(name)) return term;
  onEmptied(name.toUpperCase());
  return known("");
}

/** The names of the secrets that a YAML value reads. */
export function secretsIn(value: unknown): string[] {
  return unique(
    expressionsIn(value)
      .filter(readsSecret)
      .flatMap(
        (body) => body.match(/(?<=secrets\.)[\w-]+/g)?.map((name) => name.toUpperCase()) ?? ["secrets"],
      ),
  );
}

export function needsSecrets(names: string[]): string {
  return `it needs ${names.length > 1 ? "secrets" : "a secret"} (${names.join(", ")})`;
}

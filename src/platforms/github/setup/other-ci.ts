/** What each CI system keeps at the top of a repository. */
const MARKS: Record<string, RegExp> = {
  AppVeyor: /^\.?appveyor\.ya?ml$/,
  "AWS CodeBuild": /^buildspec\.ya?ml$/,
  "Azure Pipelines": /^\.?azure-pipelines\b|^\.(?:azuredevops|vsts-ci\.ya?ml)$/,
  Bitrise: /^bitrise\.ya?ml$/,
  Buildkite: /^\.?buildkite(?:\.ya?ml|\.json)?$/,
  CircleCI: /^\.circleci$/,
  "Cirrus CI": /^\.cirrus\.(?:ya?ml|star)$/,
  "Cloud Build": /^cloudbuild\.(?:ya?ml|json)$/,
  Codemagic: /^codemagic\.ya?ml$/,
  Drone: /^\.drone\.(?:ya?ml|jsonnet|star)$/,
  "GitLab CI": /^\.gitlab-ci\.ya?ml$/,
  Jenkins: /^jenkinsfile\b|^\.jenkins$/i,
  Semaphore: /^\.semaphore$/,
  TeamCity: /^\.teamcity$/,
  Tekton: /^\.tekton$/,
  "Travis CI": /^\.travis\.ya?ml$/,
  Woodpecker: /^\.woodpecker(?:\.ya?ml)?$/,
  Zuul: /^\.?zuul\.(?:ya?ml|d)$/,
};

/** The CI systems besides GitHub Actions, going by the names in a repository's top folder. */
export function otherCiIn(names: string[]): string[] {
  return Object.entries(MARKS).flatMap(([system, mark]) =>
    names.some((name) => mark.test(name)) ? system : [],
  );
}

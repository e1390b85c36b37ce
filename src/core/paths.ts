const TEST_DIRECTORY =
  /(?:^|\/)(?:tests?|specs?|e2e|__tests__|__mocks__|testdata|testFixtures|integrationTest|androidTest|cypress)\//i;
const TEST_DATA_DIRECTORY = /(?:^|\/)(?:__fixtures__|fixtures|__snapshots__|testdata)\//i;
const TEST_DATA_NAME = /\.(?:snap|snap\.new|snapshot|golden|ambr)$|\.approved\.\w+$/;
const TEST_NAMES = [
  /[._-](?:test|test-d|spec|cy)\.[cm]?[jt]sx?$/,
  /^test(?:-[^.]*)?\.[cm]?[jt]sx?$/,
  /^(?:test_.*|tests?|conftest)\.py$/,
  /_(?:tests?|spec)\.(?:py|go|rs|rb|exs|dart|c|cc|cpp)$/,
  /^tests?\.rs$/,
  /(?:Tests?|TestCase|[a-z]IT)\.(?:java|kt|scala|groovy|cs|swift|php)$/,
  /^Test[A-Z]\w*\.(?:java|kt)$/,
];
const DOCUMENTATION_NAME =
  /\.(?:md|mdx|markdown|rst|adoc)$|^(?:readme|changelog|changes|news|licen[cs]e|notice|authors|contributing)(?:\.txt)?$/i;
// Code and configuration under docs/ can break a build, so only prose and pictures count there.
const DOCUMENTATION_ASSET = /\.(?:txt|png|jpe?g|gif|svg|webp|pdf)$/i;
const VENDORED = [
  /(?:^|\/)(?:(?:third|3rd)[-_]?party|_vendor|vendored|bower_components)\//i,
  // Elsewhere, a folder called `vendor` may as well be a shop's own code about its vendors.
  /^vendor\/|(?:^|\/)(?:assets|lib|public|static)\/vendor\/|\/vendor\/[\w-]+\.[a-z]+\//,
];

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Fixtures and snapshots: what tests read, rather than code that they run. */
export function isTestDataPath(path: string): boolean {
  return TEST_DATA_DIRECTORY.test(path) || TEST_DATA_NAME.test(path);
}

/** Whether the name alone marks a test, which is how most runners find them. */
export function hasTestName(path: string): boolean {
  const name = fileName(path);
  return TEST_NAMES.some((shape) => shape.test(name));
}

/** Tests, with their helpers, fixtures and snapshots. */
export function isTestPath(path: string): boolean {
  return TEST_DIRECTORY.test(path) || isTestDataPath(path) || hasTestName(path);
}

export function isDocumentationPath(path: string): boolean {
  if (isTestPath(path)) return false;
  const isDocumentationAsset = /(?:^|\/)docs?\//i.test(path) && DOCUMENTATION_ASSET.test(path);
  return isDocumentationAsset || DOCUMENTATION_NAME.test(fileName(path));
}

/** A copy of somebody else's code, which the next update replaces. */
export function isVendoredPath(path: string): boolean {
  return VENDORED.some((shape) => shape.test(path));
}

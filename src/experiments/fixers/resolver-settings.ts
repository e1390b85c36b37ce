import { parse, stringify } from "yaml";

/** These say where packages are and which to choose. No other setting is kept, as many name a program. */
const RC_LINE =
  /^"?(?:(?:@[\w.-]+:)?registry|(?:legacy|strict)-peer-dep(?:s|endencies)|auto-install-peers|install-links|lockfile-version|omit-lockfile-registry-resolved|before|resolution-mode|(?:link|prefer)-workspace-packages|dedupe-peer-dependents|min(?:imum)?-release-age)"?(?: *= *| +)"?[\w:/.@~%-]+"?$/;
const YAML_KEY =
  /^(?:packages|catalogs?|overrides|packageExtensions|patchedDependencies|peerDependencyRules|autoInstallPeers|dedupePeerDependents|excludeLinksFromLockfile|(?:link|prefer|inject)WorkspacePackages|ignoredOptionalDependencies|resolutionMode|minimumReleaseAge\w*|registry|registries|npmRegistryServer|npmScopes|npmMinimalAgeGate|unsafeHttpWhitelist|nodeLinker|compressionLevel|enableTransparentWorkspaces)$/;

export const SETTINGS_FILE: RegExp = /(?:^|\/)(?:\.npmrc|\.yarnrc(?:\.yml)?|pnpm-workspace\.yaml)$/;

/** The part of a package manager's settings that cannot make it run anything. */
export function harmlessSettings(path: string, text: string): string {
  if (path.endsWith("rc")) {
    const lines = text.split(/[\r\n]+/).map((line) => line.trim());
    return `${lines.filter((line) => RC_LINE.test(line)).join("\n")}\n`;
  }
  const settings = Object.entries(parse(text, { logLevel: "silent" }) ?? {});
  return stringify(Object.fromEntries(settings.filter(([key]) => YAML_KEY.test(key))));
}

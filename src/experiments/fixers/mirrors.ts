/** A package's address in an npm or Yarn lockfile. The group is its registry. */
const TARBALL =
  /(?<=resolved"?:? ")(https?:\/\/[^"\s]{1,300}?)(?=\/(?:@[^/"\s]+\/)?[^/"\s]+\/-\/[^"\s]+\.tgz[#"])/g;

export function registriesIn(lockfile: string): string[] {
  return lockfile.match(TARBALL) ?? [];
}

/** A registry that the project names nowhere is this machine's mirror, and gives way to the lockfile's usual one. */
export function withoutMirrors(before: string, after: string, settings: string): string {
  const known = Map.groupBy(registriesIn(before), (registry) => registry);
  const [usual] = [...known.keys()].sort((a, b) => (known.get(b)?.length ?? 0) - (known.get(a)?.length ?? 0));
  return after.replace(TARBALL, (registry) =>
    usual === undefined || known.has(registry) || settings.includes(registry) ? registry : usual,
  );
}

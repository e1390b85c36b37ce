/** The key that the gate workflow is given. */
export function gateKey(pullNumber: number, key: string): string {
  return `pr${pullNumber}-${key}`;
}

/** How the title of a trial's run in the gate workflow starts. */
export function gateRunTitle(pullNumber: number, key: string): string {
  return `lateral ${gateKey(pullNumber, key)} `;
}

/** The pull request that a run of the gate workflow belongs to, read from its title. */
export function pullNumberOfGateRun(title: string): number | null {
  const [, number] = /^lateral pr(\d+)-/.exec(title) ?? [];
  return number ? Number(number) : null;
}

/** Holds a pull request's scratch refs: under `refs/` for the gate workflow, and `refs/heads/` for a dispatch. */
export function scratchFolder(pullNumber: number): string {
  return `lateral/pr-${pullNumber}/`;
}

/** The pull request that a scratch ref belongs to, by its name without `refs/` or `refs/heads/`. */
export function pullNumberOfScratchRef(name: string): number | null {
  const [, number] = /^lateral\/pr-(\d+)\//.exec(name) ?? [];
  return number ? Number(number) : null;
}

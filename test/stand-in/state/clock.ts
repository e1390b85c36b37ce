/** GitHub's timestamps have whole seconds. */
export function timestamp(milliseconds = Date.now()): string {
  return new Date(milliseconds).toISOString().replace(/\.\d+/, "");
}

/** Things that take seconds on GitHub can happen within one here, and must still be told apart. */
export function timestampAfter(earlier: string | undefined): string {
  return timestamp(Math.max(Date.now(), earlier ? Date.parse(earlier) + 1000 : 0));
}

/** Reads OpenAI's `retry-after-ms`, or the standard `retry-after` as seconds or as a date. */
export function retryAfterMs(headers: Pick<Headers, "get">, now: number): number | null {
  const milliseconds = headers.get("retry-after-ms") ?? "";
  const standard = headers.get("retry-after") ?? "";
  if (isAmount(milliseconds)) return Math.ceil(Number(milliseconds));
  if (isAmount(standard)) return Math.ceil(Number(standard) * 1000);
  // Date.parse makes a date of almost anything, "-1" included.
  const date = standard.endsWith("GMT") ? Date.parse(standard) : Number.NaN;
  return Number.isNaN(date) ? null : Math.max(0, date - now);
}

function isAmount(text: string): boolean {
  return /^\d{1,12}(\.\d+)?$/.test(text);
}

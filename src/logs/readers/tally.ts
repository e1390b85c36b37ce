/** Adds up the numbers before the given words in a summary such as `3 failed, 2 passed`. */
export function tally(summary: string, ...words: string[]): number {
  let sum = 0;
  for (const [, count, word = ""] of summary.matchAll(/\b(\d{1,9}) ([a-z]+)/g)) {
    if (words.includes(word)) sum += Number(count);
  }
  return sum;
}

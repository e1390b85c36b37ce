import type { Reader } from "../reader.ts";

export const PHP_READERS: Reader[] = [];

import type { Reader } from "../reader.ts";

export const RUBY_READERS: Reader[] = [];

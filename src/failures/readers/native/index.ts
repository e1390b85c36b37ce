import type { Reader } from "../reader.ts";

export const NATIVE_READERS: Reader[] = [];

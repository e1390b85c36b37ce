import type { Reader } from "../reader.ts";

export const SETUP_READERS: Reader[] = [];

import type { Reader } from "../reader.ts";

export const JVM_READERS: Reader[] = [];

import type { Reader } from "../reader.ts";

export const GO_READERS: Reader[] = [];

import type { Reader } from "../reader.ts";

export const RUST_READERS: Reader[] = [];

import type { Reader } from "../reader.ts";

export const DOTNET_READERS: Reader[] = [];

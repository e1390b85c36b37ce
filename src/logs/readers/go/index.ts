import type { Reader } from "../reader.ts";
import { goBuild, golangciLint } from "./build.ts";
import { goTest } from "./test.ts";

export const GO_READERS: Reader[] = [goBuild, golangciLint, goTest];

import type { Reader } from "../reader.ts";
import { cc } from "./cc.ts";
import { ctest } from "./ctest.ts";
import { googletest } from "./googletest.ts";
import { linker } from "./linker.ts";

export const NATIVE_READERS: Reader[] = [cc, ctest, googletest, linker];

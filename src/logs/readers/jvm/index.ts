import type { Reader } from "../reader.ts";
import { checkstyle, javac, kotlinc } from "./compilers.ts";
import { gradle } from "./gradle.ts";
import { gradleTest } from "./gradle-test.ts";
import { junit } from "./junit.ts";
import { maven } from "./maven.ts";
import { surefire } from "./surefire.ts";

export const JVM_READERS: Reader[] = [checkstyle, javac, kotlinc, gradle, gradleTest, junit, maven, surefire];

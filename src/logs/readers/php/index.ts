import type { Reader } from "../reader.ts";
import { phpunit } from "./phpunit.ts";

export const PHP_READERS: Reader[] = [phpunit];

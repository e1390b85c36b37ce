import type { Reader } from "../reader.ts";
import { jest } from "./jest.ts";
import { nodeSpec } from "./node-spec.ts";
import { nodeTap } from "./node-tap.ts";
import { vitest } from "./vitest.ts";

export const JAVASCRIPT_READERS: Reader[] = [jest, nodeSpec, nodeTap, vitest];

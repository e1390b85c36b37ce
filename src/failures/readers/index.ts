import { jest } from "./jest.ts";
import { nodeSpec } from "./node-spec.ts";
import { nodeTap } from "./node-tap.ts";
import { pytest } from "./pytest.ts";
import type { Reader } from "./reader.ts";
import { vitest } from "./vitest.ts";

export const READERS: Reader[] = [jest, nodeSpec, nodeTap, pytest, vitest];

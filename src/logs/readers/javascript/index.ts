import type { Reader } from "../reader.ts";
import { biome } from "./biome.ts";
import { eslint } from "./eslint.ts";
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { nodeSpec } from "./node-spec.ts";
import { nodeTap } from "./node-tap.ts";
import { playwright } from "./playwright.ts";
import { prettier } from "./prettier.ts";
import { tap } from "./tap.ts";
import { tsc } from "./tsc.ts";
import { vitest } from "./vitest.ts";

export const JAVASCRIPT_READERS: Reader[] = [
  biome,
  eslint,
  jest,
  mocha,
  nodeSpec,
  nodeTap,
  playwright,
  prettier,
  tap,
  tsc,
  vitest,
];

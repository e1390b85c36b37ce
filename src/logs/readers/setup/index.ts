import type { Reader } from "../reader.ts";
import { apt } from "./apt.ts";
import { bundler } from "./bundler.ts";
import { docker } from "./docker.ts";
import { npm, pnpm, yarn } from "./node-installers.ts";
import { pip, poetry, uv } from "./python-installers.ts";

export const SETUP_READERS: Reader[] = [apt, bundler, docker, npm, pnpm, yarn, pip, poetry, uv];

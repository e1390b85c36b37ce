import type { Reader } from "../reader.ts";
import { msbuild } from "./msbuild.ts";
import { dotnetTest } from "./test.ts";

export const DOTNET_READERS: Reader[] = [msbuild, dotnetTest];

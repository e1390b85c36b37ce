import { spawnSync } from "node:child_process";

export const command = (...args) =>
  spawnSync(process.execPath, ["bench/repair/main.ts", ...args], {
    encoding: "utf8",
    env: { PATH: process.env.PATH },
  });

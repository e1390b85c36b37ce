import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import type { GitHub } from "../stand-in/index.ts";

export const APP_BUNDLE: string = fileURLToPath(new URL("../../dist/app.js", import.meta.url));

const entrySchema = z.looseObject({
  level: z.number(),
  msg: z.string().default(""),
  head: z.string().optional(),
  directive: z.string().optional(),
  reason: z.string().optional(),
});

export type LogEntry = z.infer<typeof entrySchema>;

export interface AppProcess {
  url: string;
  webhookUrl: string;
  child: ChildProcess;
  isRunning(): boolean;
  /** Gives the exit code, which is null when the signal killed it. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
  /** The sum of the samples whose name and labels begin like this. */
  metric(prefix: string): Promise<number>;
}

/** Makes an App one of the stand-in's, which has no secondary rate limits to pace writes for. */
export function appEnvironment(github: GitHub): Record<string, string> {
  return {
    APP_ID: String(github.app.id),
    PRIVATE_KEY: github.app.privateKey,
    WEBHOOK_SECRET: github.app.webhookSecret,
    GHE_PROTOCOL: "http",
    GHE_HOST: new URL(github.url).host,
    HOST: "127.0.0.1",
    PORT: "0",
    LATERAL_WRITE_GAP_MS: "0",
  };
}

/** Starts the same bundle as `npm start`, with no other environment than this. Rejects with what it printed. */
export async function spawnApp(
  env: Record<string, string | undefined>,
  onLog: (entry: LogEntry) => void = () => undefined,
  nodeArguments: string[] = [APP_BUNDLE],
): Promise<AppProcess> {
  // The App reads a .env file from its working directory, and keeps its data there by default.
  const cwd = mkdtempSync(join(tmpdir(), "lateral-app-"));
  const child = spawn(process.execPath, nodeArguments, {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(child, "close").then(([code]) => {
    process.off("exit", kill);
    rmSync(cwd, { recursive: true, force: true });
    return code as number | null;
  });
  let complaints = "";
  child.stderr?.on("data", (text) => {
    complaints += text;
  });
  const url = await new Promise<string>((resolve, reject) => {
    void exited.then((code) => reject(new Error(`The App exited with ${code}: ${complaints}`)));
    createInterface({ input: child.stdout as NodeJS.ReadableStream }).on("line", (line) => {
      const entry = entrySchema.parse(JSON.parse(line));
      if (entry.msg.startsWith("Listening on ")) resolve(entry.msg.slice("Listening on ".length));
      onLog(entry);
    });
  });
  return {
    url,
    webhookUrl: `${url}/api/github/webhooks`,
    child,
    isRunning: () => child.exitCode === null && child.signalCode === null,
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
    metric: (prefix) => metricAt(`${url}/metrics`, prefix),
  };
}

export async function metricAt(url: string, prefix: string): Promise<number> {
  const lines = (await (await fetch(url)).text()).split("\n");
  return lines
    .filter((line) => line.startsWith(prefix))
    .reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

/** False when the deadline came first. */
export async function waitUntil(
  holds: () => boolean | Promise<boolean>,
  deadline: number,
  everyMs = 100,
): Promise<boolean> {
  while (!(await holds())) {
    if (Date.now() > deadline) return false;
    await sleep(everyMs);
  }
  return true;
}

import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, globSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { freePort } from "./free-port.ts";

export const NO_POSTGRES =
  "PostgreSQL is not installed: initdb is neither on PATH nor in /usr/lib/postgresql. " +
  "Install it, for example with `apt-get install postgresql` or `brew install postgresql`.";

export interface Postgres {
  /** The maintenance database. */
  url: string;
  /** As a power cut would. */
  crash(): Promise<void>;
  restart(): Promise<void>;
  close(): Promise<void>;
}

export function postgresFolder(): string | undefined {
  const folders = [
    ...(process.env.PATH ?? "").split(delimiter),
    ...globSync("/usr/lib/postgresql/*/bin").sort().reverse(),
  ];
  return folders.find((folder) => existsSync(join(folder, "initdb")) && existsSync(join(folder, "postgres")));
}

/** A server of its own, on loopback. `durable: false` spares the disk where no test depends on it. */
export async function startPostgres({ durable }: { durable: boolean }): Promise<Postgres> {
  const bin = postgresFolder();
  if (!bin) throw new Error(NO_POSTGRES);
  const home = mkdtempSync(join(tmpdir(), "lateral-postgres-"));
  // PostgreSQL refuses to run as root.
  const nobody = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  const user = process.getuid?.() === 0 ? { uid: nobody("-u"), gid: nobody("-g") } : undefined;
  if (user) chownSync(home, user.uid, user.gid);
  const options = { ...user, cwd: home, env: { PATH: process.env.PATH, LC_ALL: "C" } };
  execFileSync(
    join(bin, "initdb"),
    ["-D", "data", "-U", "lateral", "-A", "trust", "-E", "UTF8", "--no-sync"],
    options,
  );

  const port = await freePort();
  const url = `postgres://lateral@127.0.0.1:${port}/postgres`;
  const settings = [
    "listen_addresses=127.0.0.1",
    `port=${port}`,
    "unix_socket_directories=",
    "max_connections=300",
    `fsync=${durable}`,
  ];
  const logPath = join(home, "log");

  async function launch() {
    const args = ["-D", "data", ...settings.flatMap((setting) => ["-c", setting])];
    const server = spawn(join(bin as string, "postgres"), args, {
      ...options,
      stdio: ["ignore", "ignore", openSync(logPath, "a")],
    });
    const exited = once(server, "exit");
    const halt = () => server.kill("SIGQUIT");
    process.once("exit", halt);
    while (
      !(await run(url, "SELECT 1").then(
        () => true,
        () => false,
      ))
    ) {
      if (server.exitCode !== null)
        throw new Error(`PostgreSQL did not start:\n${readFileSync(logPath, "utf8")}`);
      await sleep(50);
    }
    return async () => {
      process.off("exit", halt);
      halt();
      await exited;
    };
  }

  let stop = await launch();
  return {
    url,
    crash: () => stop(),
    async restart() {
      stop = await launch();
    },
    async close() {
      await stop();
      rmSync(home, { recursive: true, force: true });
    },
  };
}

/** Gives the new, empty database's URL. */
export async function createDatabase(serverUrl: string): Promise<string> {
  const name = `lateral_${randomUUID().replaceAll("-", "")}`;
  await run(serverUrl, `CREATE DATABASE ${name} TEMPLATE template0`);
  return new URL(`/${name}`, serverUrl).href;
}

export async function run(url: string, text: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

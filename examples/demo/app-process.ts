import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import type { GitHub } from "../../test/stand-in/index.ts";

const BUNDLE = fileURLToPath(new URL("../../dist/app.js", import.meta.url));
/** Only these reach the App, so that settings meant for a real installation cannot point it at GitHub. */
const PASSED_ON = /^(?:PATH|SystemRoot|OPENAI_\w+|LATERAL_MODEL|NODE_EXTRA_CA_CERTS)$/i;

const entrySchema = z.object({
  level: z.number(),
  msg: z.string().default(""),
  head: z.string().optional(),
  directive: z.string().optional(),
  reason: z.string().optional(),
});

export type LogEntry = z.infer<typeof entrySchema>;

export interface AppProcess {
  isRunning(): boolean;
  stop(): Promise<void>;
}

/** Starts the same bundle as `npm start`, as an App of the stand-in. */
export async function startApp(
  github: GitHub,
  env: NodeJS.ProcessEnv,
  onLog: (entry: LogEntry) => void,
): Promise<AppProcess> {
  const port = await freePort();
  const child = spawn(process.execPath, [BUNDLE], {
    // Probot reads a .env file from its working directory.
    cwd: tmpdir(),
    stdio: ["ignore", "pipe", "inherit"],
    env: {
      ...Object.fromEntries(Object.entries(env).filter(([name]) => PASSED_ON.test(name))),
      APP_ID: String(github.app.id),
      PRIVATE_KEY: github.app.privateKey,
      WEBHOOK_SECRET: github.app.webhookSecret,
      GHE_PROTOCOL: "http",
      GHE_HOST: new URL(github.url).host,
      HOST: "127.0.0.1",
      PORT: String(port),
      LOG_FORMAT: "json",
    },
  });
  const exited = once(child, "exit");
  await new Promise<void>((resolve, reject) => {
    child.once("exit", () => reject(new Error("The App did not start.")));
    createInterface({ input: child.stdout }).on("line", (line) => {
      if (!line.startsWith("{")) return;
      const entry = entrySchema.parse(JSON.parse(line));
      if (entry.msg.startsWith("Listening on")) resolve();
      onLog(entry);
    });
  });
  github.sendWebhooksTo(`http://127.0.0.1:${port}/api/github/webhooks`);
  return {
    isRunning: () => child.exitCode === null && child.signalCode === null,
    async stop() {
      child.kill();
      await exited;
    },
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

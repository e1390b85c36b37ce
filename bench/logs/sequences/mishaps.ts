import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { failingOutput, succeeds } from "./shell.ts";

/** A failure that says nothing about the code. */
export type Mishap = "transient" | "config" | "bare";

const npm = (path: string): string =>
  `npm install left-pad --registry "$MOCK/${path}/" --globalconfig none --cache cache --fetch-retries 0 --no-audit --no-update-notifier`;

/** The mock answers with the status that starts the path, or drops the connection. */
const COMMANDS: Record<Mishap, string[]> = {
  transient: [
    npm("503"),
    npm("429"),
    npm("reset"),
    'curl -fsS "$MOCK/502/tool.tar.gz"',
    'curl -fsS "$MOCK/reset/tool.tar.gz"',
    'git clone "$MOCK/503/shop.git"',
    'pip install six --index-url "$MOCK/reset/" --retries 1 --no-cache-dir --disable-pip-version-check --ignore-installed',
  ],
  config: [
    npm("401"),
    'git clone "$MOCK/401/shop.git"',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands this
    'echo "Publishing ${DEPLOY_TOKEN:?}"',
  ],
  bare: ["false", 'echo "Checking $PWD at $(date)"; exit 2', "echo 'Error: checks failed'; exit 1"],
};

/** What real clients print when a server on loopback lets them down. */
export async function recordMishaps(): Promise<Record<Mishap, string[]>> {
  const server = createServer((request, response) => {
    const status = Number(request.url?.split("/")[1]);
    if (status) response.writeHead(status, status === 401 ? { "www-authenticate": "Basic" } : {}).end();
    else request.socket.resetAndDestroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  // No proxy, registry or login of the user's reaches the clients.
  const env = {
    PATH: process.env.PATH,
    HOME: ".",
    MOCK: `http://${host}`,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_TERMINAL_PROMPT: "0",
    PIP_CONFIG_FILE: "/dev/null",
  };
  const record = async (mishap: Mishap): Promise<string[]> => {
    const logs: string[] = [];
    for (const command of COMMANDS[mishap]) {
      if (!(await succeeds(`command -v ${command.split(" ")[0]}`))) continue;
      const output = await failingOutput({ files: {}, command }, env);
      // Trouble on loopback is a test's own server and no bad luck, so the mock is given a remote name.
      logs.push(output.replaceAll(host, "packages.example"));
    }
    return logs;
  };
  try {
    return {
      transient: await record("transient"),
      config: await record("config"),
      bare: await record("bare"),
    };
  } finally {
    server.close();
  }
}

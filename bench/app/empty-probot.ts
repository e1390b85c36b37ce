import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createNodeMiddleware, createProbot } from "probot";

/** The baseline: Probot with its defaults, and a handler that does nothing. */

const middleware = await createNodeMiddleware((app) => app.on("workflow_run.completed", () => undefined), {
  probot: createProbot(),
});
const server = createServer(middleware).listen(0, "127.0.0.1", () => {
  const { port } = server.address() as AddressInfo;
  console.log(JSON.stringify({ level: 30, msg: `Listening on http://127.0.0.1:${port}` }));
});

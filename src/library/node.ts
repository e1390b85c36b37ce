import { SetupError } from "../core/setup-error.ts";

const OLDEST_NODE = 20;
const NODE_WITHOUT_SHIMS = 24;

/** Must come before any other of Lateral's code is loaded. */
export async function prepareNode(): Promise<void> {
  const node = Number.parseInt(process.versions.node, 10);
  if (node < OLDEST_NODE)
    throw new SetupError(`this is Node ${node}. Run Lateral with Node ${OLDEST_NODE} or later.`);
  if (node < NODE_WITHOUT_SHIMS) await import("./shims.ts");
}

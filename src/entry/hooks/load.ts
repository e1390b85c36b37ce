import { createRequire } from "node:module";
import { stateFolder } from "../../workspace/state.ts";
import type * as Hook from "./main.ts";

// An import of node:fs would load all of its streams.
const require = createRequire(import.meta.url);
const fs: typeof import("node:fs") = require("node:fs");
const { Script }: typeof import("node:vm") = require("node:vm");

/**
 * Loads the hook's bundle with the code that V8 compiled during an earlier run. Node's own compile cache leaves out
 * the functions that are compiled when first called, which is most of the cost.
 */
export function loadHook(): typeof Hook & { keepCompiled(): void } {
  const bundle = new URL("hook.cjs", import.meta.url);
  const source = fs.readFileSync(bundle, "utf8");
  const cache = `${stateFolder()}/hook.cache`;
  const stamp = Buffer.from(`${process.version} ${fs.statSync(bundle).ctimeMs} ${bundle}\n`);
  const stored = fs.existsSync(cache) ? fs.readFileSync(cache) : Buffer.alloc(0);
  const cachedData = stamp.equals(stored.subarray(0, stamp.length))
    ? stored.subarray(stamp.length)
    : undefined;
  const script = new Script(`(function (module, require) {${source}\n})`, {
    filename: bundle.pathname,
    cachedData,
  });
  const module = { exports: {} as typeof Hook };
  script.runInThisContext()(module, require);
  return {
    ...module.exports,
    keepCompiled() {
      if (cachedData && !script.cachedDataRejected) return;
      fs.writeFileSync(`${cache}.${process.pid}`, Buffer.concat([stamp, script.createCachedData()]), {
        mode: 0o600,
      });
      fs.renameSync(`${cache}.${process.pid}`, cache);
    },
  };
}

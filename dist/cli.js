#!/usr/bin/env node

// src/entry/hooks/load.ts
import { createRequire } from "node:module";

// src/workspace/state.ts
import { homedir } from "node:os";
function stateFolder() {
  const chosen = process.env.XDG_STATE_HOME;
  return `${chosen?.startsWith("/") ? chosen : `${homedir()}/.local/state`}/lateral`;
}

// src/entry/hooks/load.ts
var require2 = createRequire(import.meta.url);
var fs = require2("node:fs");
var { Script } = require2("node:vm");
function loadHook() {
  const bundle = new URL("hook.cjs", import.meta.url);
  const source = fs.readFileSync(bundle, "utf8");
  const cache = `${stateFolder()}/hook.cache`;
  const stamp = Buffer.from(`${process.version} ${fs.statSync(bundle).ctimeMs} ${bundle}
`);
  const stored = fs.existsSync(cache) ? fs.readFileSync(cache) : Buffer.alloc(0);
  const cachedData = stamp.equals(stored.subarray(0, stamp.length)) ? stored.subarray(stamp.length) : void 0;
  const script = new Script(`(function (module, require) {${source}
})`, {
    filename: bundle.pathname,
    cachedData
  });
  const module = { exports: {} };
  script.runInThisContext()(module, require2);
  return {
    ...module.exports,
    keepCompiled() {
      if (cachedData && !script.cachedDataRejected) return;
      fs.writeFileSync(`${cache}.${process.pid}`, Buffer.concat([stamp, script.createCachedData()]), {
        mode: 384
      });
      fs.renameSync(`${cache}.${process.pid}`, cache);
    }
  };
}

// src/entry/cli/main.ts
var args = process.argv.slice(2);
var program = () => import("./program.js");
if (args[0] === "hook" && !args.includes("--help") && !args.includes("-h")) {
  try {
    const { runHook, keepCompiled } = loadHook();
    const hasReadFailure = await runHook(args.slice(1), async () => (await program()).loadSlowWork());
    if (hasReadFailure) keepCompiled();
  } catch (error) {
    if (process.env.LATERAL_DEBUG) console.error(error);
  }
} else await (await program()).start(args);

import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** Storms, crash replays and kills, which `npm run test:long` runs. */
const LONG = "test/**/*.long.test.ts";
/** These replace a module, or choose what one reads as it loads. */
const NEED_FRESH_MODULES = ["test/*/client.test.ts", "test/action/requests.test.ts"];

export default defineConfig({
  test: {
    globalSetup: ["test/support/shared-postgres.ts", "test/support/shared-folder.ts"],
    setupFiles: ["test/support/loopback-only.ts"],
    exclude: ["**/fixtures/**"],
    // The Actions toolkit has a fetch of its own, and would default to the real GitHub.
    env: { GITHUB_API_URL: "http://127.0.0.1:9" },
    // Loading and warming up the modules anew for each file would cost more than most files' tests.
    isolate: false,
    unstubEnvs: true,
    unstubGlobals: true,
    // End-to-end tests run real git and real test runners, often on two cores.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Many tests spend their time waiting for a child process or a timer.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        extends: true,
        test: { name: "main", include: ["test/**/*.test.ts"], exclude: [LONG, ...NEED_FRESH_MODULES] },
      },
      { extends: true, test: { name: "isolated", include: NEED_FRESH_MODULES, isolate: true } },
      { extends: true, test: { name: "long", include: [LONG] } },
    ],
  },
});

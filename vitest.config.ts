import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

/** The slower whole scenes, storms, crash replays, installs and real toolchains, which `npm run test:long` runs. */
const LONG = "test/**/*.long.test.ts";
const ISOLATED = [
  // These replace modules.
  "test/*/client.test.ts",
  // These start hundreds of processes, and each start costs more the more memory the worker has.
  "test/{bench,library,workspace}/*.test.ts",
  "test/{cli/gate,cli/run,core/patch,gate/original-tests}.test.ts",
];

export default defineConfig({
  test: {
    globalSetup: ["test/support/shared-postgres.ts", "test/support/shared-folder.ts"],
    setupFiles: ["test/support/loopback-only.ts"],
    exclude: ["**/fixtures/**"],
    env: {
      // The Actions toolkit has a fetch of its own, and would default to the real GitHub.
      GITHUB_API_URL: "http://127.0.0.1:9",
      // Keeps trajectories out of the developer's home.
      XDG_STATE_HOME: join(import.meta.dirname, ".cache/state"),
    },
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
        test: { name: "main", include: ["test/**/*.test.ts"], exclude: [LONG, ...ISOLATED] },
      },
      { extends: true, test: { name: "isolated", include: ISOLATED, exclude: [LONG], isolate: true } },
      {
        extends: true,
        test: {
          name: "long",
          include: [LONG, "test/workspace/{copies,runs}.test.ts"],
          isolate: true,
          provide: { isLong: true },
        },
      },
    ],
  },
});

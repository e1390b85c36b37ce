import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["**/fixtures/**"],
    setupFiles: ["test/support/loopback-only.ts"],
    globalSetup: ["test/support/shared-postgres.ts"],
    // End-to-end tests run real git and real test runners, often on two cores.
    testTimeout: 180_000,
    // Many tests spend their time waiting for a child process or a timer.
    maxWorkers: availableParallelism() + 1,
    hookTimeout: 60_000,
  },
});

import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["**/fixtures/**"],
    // End-to-end tests run real git and real test runners, often on two cores.
    testTimeout: 180_000,
    hookTimeout: 60_000,
  },
});

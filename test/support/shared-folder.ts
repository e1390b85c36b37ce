import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

/** One folder for the whole run, for what the workers share. */
export default function setUp(project: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), "lateral-tests-"));
  project.provide("sharedFolder", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}

import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, test, vi } from "vitest";
import { type Checkout, openCheckout } from "../../src/workspace/checkout.ts";
import { textOf } from "../../src/workspace/files.ts";
import { findProgram } from "../../src/workspace/process/programs.ts";
import { type LocalWorkspace, openWorkspace } from "../../src/workspace/workspace.ts";
import { GitRepo } from "../support/git-repo.ts";

const isAlive = (pid: string) => /^\d+ \(.*\) [^ZX]/.test(textOf(`/proc/${pid}/stat`) ?? "");

test
  .skipIf(!existsSync("/proc/self"))
  .for(["for-each-ref", "hash-object", "write-tree", "checkout-index", "pack-objects"])(
  "an abort during git %s leaves no process and no file",
  async (step, { onTestFinished }) => {
    using repo = new GitRepo({ a: "a" });
    repo.git("branch", "pr");
    repo.commit("Later", { b: "b" }).git("switch", "-q", "pr");
    const [TMPDIR, pids] = [repo.path("../temp"), repo.path("../pids")];
    // At the chosen step this git waits for a child, as git does for a filter.
    const git = `#!/bin/sh
      [ "$1" = ${step} ] && { sleep 300 & echo $$ $! > ${pids}; wait; }
      exec ${findProgram("git", "/", process.env)} "$@"`;
    const before = repo.write({ a: "edited", "../bin/git": { executable: git } }).state();
    mkdirSync(TMPDIR);
    vi.stubEnv("TMPDIR", TMPDIR);
    vi.stubEnv("PATH", repo.path("../bin") + delimiter + process.env.PATH);
    onTestFinished(() => void vi.unstubAllEnvs());

    const stop = new AbortController();
    let checkout: Checkout | undefined;
    let workspace: LocalWorkspace | undefined;
    async function work() {
      checkout = await openCheckout({ cwd: repo.root, signal: stop.signal });
      const options = { timeoutMs: 60_000, sandbox: false, network: false, passEnv: [], sandboxPaths: [] };
      workspace = await openWorkspace(checkout, { ...options, command: ["true"], env: process.env });
      await workspace.withCopy({ commit: checkout.head, changes: [] }, (copy) => copy.run(["true"]));
      await checkout.mergeBaseTip();
    }
    const outcome = work().catch((error) => error);
    const waiting = await vi.waitUntil(() => textOf(pids)?.match(/\d+/g), { timeout: 30_000 });
    stop.abort("enough");
    if (!checkout) await outcome;
    await Promise.all([workspace?.close(), checkout?.close()]);
    expect([waiting.filter(isAlive), readdirSync(TMPDIR)]).toEqual([[], []]);
    expect(await outcome).toBe("enough");
    if (checkout) expect(() => checkout?.materials.store.put("blob", Buffer.from("late"))).toThrow();
    expect([repo.state(), readdirSync(TMPDIR)]).toEqual([before, []]);
  },
);

import { createReadStream } from "node:fs";
import type { Config } from "../../core/config.ts";
import type { Check, History, Sha } from "../../core/history.ts";
import type { LogArchive, Subject } from "../../core/ports.ts";
import { once } from "../memo.ts";
import type { Checkout } from "./checkout.ts";
import type { LocalLab } from "./ports-lab.ts";

/** The working tree as a pull request with one push, whose one check is the user's command. */
export function localSubject(
  checkout: Checkout,
  lab: LocalLab,
  config: Config,
  runsBase: boolean,
): { subject: Subject; logs: LogArchive } {
  const { head, mergeBase, source } = checkout;

  async function checkAt(commit: Sha): Promise<Check> {
    const ran = await lab.execute(commit, []);
    const passed = ran.ended === "passed";
    const reading = passed ? null : ((await lab.read(ran, [])).jobs[0]?.reading ?? null);
    const result = passed ? "passed" : "failed";
    return {
      id: lab.name,
      name: lab.name,
      result,
      url: null,
      logId: ran.logPath,
      runId: 0,
      retries: 0,
      reading,
    };
  }
  const headCheck = once(() => checkAt(head));
  const baseCheck = once(async () => {
    if (!runsBase) return null;
    return (await source.diff(mergeBase, head))?.length === 0 ? headCheck() : checkAt(mergeBase);
  });

  const history = once(async (): Promise<History> => {
    const check = await headCheck();
    const state = check.result === "passed" ? "green" : "red";
    const base = state === "red" ? await baseCheck() : null;
    const failures = base?.reading?.failures.map(({ id }) => id) ?? [];
    return {
      earlier: [],
      head: { sha: head, title: checkout.title, diffId: null, state, unfinished: false, checks: [check] },
      flakes: [],
      base: base && { green: base.result === "passed", url: null, failures },
    };
  });

  const { title, description, baseName: baseBranch } = checkout;
  return {
    subject: {
      config: async () => ({ ok: true, config }),
      pullRequest: async () => ({
        number: 0,
        title,
        description,
        open: true,
        draft: false,
        head,
        baseBranch,
        fromStranger: false,
      }),
      history,
      pinTree: async () => ({ state: "pinned", tree: { commit: head, base: mergeBase, merged: false } }),
      mergeBase: () => checkout.mergeBaseTip(),
      quota: () => null,
    },
    logs: {
      open: async (logId) => createReadStream(logId),
      async lastGreen() {
        const base = await baseCheck();
        return base?.result === "passed" ? { logId: base.logId, url: null } : null;
      },
    },
  };
}

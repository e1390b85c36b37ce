import { createReadStream } from "node:fs";
import type { Config } from "../../core/config.ts";
import type { Check, History, Sha } from "../../core/history.ts";
import { once } from "../../core/memo.ts";
import type { LogArchive, Subject } from "../../core/ports.ts";
import type { Checkout } from "../checkout.ts";
import type { LocalLab } from "./lab.ts";

/** The working tree as a pull request with one push, whose one check is the user's command. */
export function localSubject(
  checkout: Checkout,
  lab: LocalLab,
  config: Config,
  runsBase: boolean,
): { subject: Subject; logs: LogArchive } {
  const { head, mergeBase, reader } = checkout;

  const headCheck = once(() => checkAt(lab, head));
  const baseCheck = once(async () => {
    if (!runsBase) return null;
    return (await reader.diff(mergeBase, head))?.length === 0 ? headCheck() : checkAt(lab, mergeBase);
  });

  const history = once(async (): Promise<History> => {
    const check = await headCheck();
    const state = check.result === "passed" ? "green" : "red";
    const base = state === "red" ? await baseCheck() : null;
    return {
      earlier: [],
      head: { sha: head, title: checkout.title, diffId: null, state, unfinished: false, checks: [check] },
      flakes: [],
      base: base && asBaseResult(base),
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

/** Runs the command on a commit. The check's `logId` is the path of its log. */
export async function checkAt(lab: LocalLab, commit: Sha): Promise<Check> {
  const ran = await lab.execute(commit, []);
  const passed = ran.ended === "passed";
  return {
    id: lab.name,
    name: lab.name,
    result: passed ? "passed" : "failed",
    url: null,
    logId: ran.logPath,
    runId: 0,
    retries: 0,
    reading: passed ? null : ((await lab.read(ran, [])).jobs[0]?.reading ?? null),
  };
}

export function asBaseResult({ result, reading }: Check): History["base"] {
  return { green: result === "passed", url: null, failures: reading?.failures.map(({ id }) => id) ?? [] };
}

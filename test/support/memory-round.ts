import { type Config, DEFAULT_CONFIG } from "../../src/core/config.ts";
import type { RoundEvent } from "../../src/core/events.ts";
import type { FinishedRun, Trial } from "../../src/core/evidence.ts";
import type { ModelRequest } from "../../src/core/model.ts";
import { localRound, NO_PROPOSERS, type Proposers } from "../../src/library/local-round.ts";
import { facts, personas, reading, sha } from "./facts.ts";
import { memoryReader } from "./memory-reader.ts";
import { NO_OBJECTION } from "./model-server.ts";

interface Script extends Partial<Proposers> {
  /** Whether this run of the checks is green. */
  passes(trial: Trial): boolean;
  /** The model's JSON reply. Without it there is no model. */
  reply?(request: ModelRequest): object;
  config?: Config;
  signal?: AbortSignal;
}

/** A round on a tree of one file, `a.js`, whose one test fails. Its runs end at once. */
export function memoryRound({ passes, reply, config = DEFAULT_CONFIG, signal, ...proposers }: Script) {
  const { history } = facts(["a"]);
  const results = new Map<string, FinishedRun>();
  const events: RoundEvent[] = [];
  const checks = {
    async start(trial: Trial) {
      const [result, failures] = passes(trial) ? ["passed", []] : ["failed", ["a"]];
      const jobs = [{ name: "test", result, reading: reading(failures) }];
      results.set(trial.key, { state: "finished", url: null, seconds: 1, jobs });
      return { ok: true };
    },
    poll: async ({ key }) => results.get(key) ?? { state: "absent" },
    nextResult: async () => undefined,
  };
  const ports = {
    checks,
    reader: memoryReader({ "a.js": "const value = 0;\n" }),
    logs: { openLog: async () => null, lastGreen: async () => null },
    workspace: null,
    mergeBase: async () => ({ state: "up-to-date" }),
    signal,
    onEvent: (event: RoundEvent) => events.push(event),
  };
  const complete = async (request: ModelRequest) => {
    const isReview = request.messages[0].content.startsWith("You review");
    const text = JSON.stringify(isReview ? NO_OBJECTION.json : await reply(request));
    return { kind: "text", text, truncated: false, usage: null };
  };
  const model = reply ? { name: "scripted", complete } : null;
  const tree = { commit: history.head.sha, base: sha(9), merged: false };
  const task = { tree, title: "A change", description: "", baseName: "main", history };
  return { ...localRound(task, config, ports, { ...NO_PROPOSERS, model, personas, ...proposers }), events };
}

import { parseArgs } from "node:util";
import { measureExcerpts, measureKinds, measureNames } from "./accuracy.ts";
import { isCorpus, loadCorpus } from "./corpus.ts";
import { runSequences } from "./sequences.ts";
import { measureSpeed } from "./speed.ts";

const PARTS = ["excerpts", "names", "kinds", "sequences", "speed"];
const USAGE = `Usage: npm run bench:logs -- [CORPUS] [--only ${PARTS.join("|")}]... [--megabytes N] [--misses]
CORPUS, or LATERAL_LOG_CORPUS, is a folder of gzipped logs with their labels in index.jsonl.`;

function stop(problem: string): never {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        only: { type: "string", multiple: true, default: PARTS },
        megabytes: { type: "string", default: "500" },
        misses: { type: "boolean", default: false },
      },
    });
  } catch (error) {
    return stop((error as Error).message);
  }
}

const { values, positionals } = readArguments();
const { only, misses } = values;
const megabytes = Number(values.megabytes);
const folder = positionals[0] ?? process.env.LATERAL_LOG_CORPUS;
for (const part of only) if (!PARTS.includes(part)) stop(`There is no part called "${part}".`);
if (!(megabytes >= 10)) stop(`--megabytes must be 10 or more, not "${values.megabytes}".`);
if (folder && !isCorpus(folder)) stop(`${folder} has no index.jsonl.`);

const logs = folder ? loadCorpus(folder) : [];
if (logs.length === 0) {
  console.log(
    "No corpus was given, as an argument or in LATERAL_LOG_CORPUS, so the figures on real logs are left out.",
  );
} else {
  if (only.includes("excerpts")) await measureExcerpts(logs, misses);
  if (only.includes("names")) await measureNames(logs, misses);
  if (only.includes("kinds")) await measureKinds(logs, misses);
}
if (only.includes("sequences")) await runSequences();
if (only.includes("speed")) measureSpeed(logs, megabytes);

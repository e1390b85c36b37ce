import { anyOf } from "../../core/regexp.ts";
import { ASIDE, type LogLine, MARK } from "../line.ts";
import { causeOf } from "./cause.ts";
import { BLAMES_CODE, ERROR, HARMLESS, isVague } from "./wording.ts";

const RUNNER_LOST = anyOf(
  /^The (?:runner has received a shutdown signal|(?:self-)?hosted runner.{0,200} lost communication with the server)/,
  /^We stopped hearing from agent |^ERROR: Job failed \(system failure\)|^The hosted runner encountered an error/,
  /^(?:FATAL: )?(?:Agent went offline during the build|(?:hudson\.remoting|java\.nio\.channels)\.\w*(?:ChannelClosed|ClosedChannel)Exception)/,
);
const RETRYING = /\bretrying\b|\bwill retry\b|\btrying again\b|\btries remaining\b/i;
/** What tools go on to say once a download or a login has failed. */
const CONSEQUENCE = new RegExp(
  anyOf(
    /^npm (?:error|ERR!)|(?:failed|unable) to (?:download|fetch|access|solve|pull|get|clone|load|update|install|resolve|query|connect)/,
    /could not (?:find a version|install|download|read from remote|resolve|transfer|get|head|fetch)|no matching distribution|hung up unexpectedly/,
    /invalid index-pack|unexpected disconnect|max retries exceeded|error (?:cloning|fetching) remote|download of \S+ failed|clone of .* failed/,
    /^(?:gzip|tar|xz): |^(?:Caused by|ERROR: Step ‘)|fetch failed|some index files failed|bytes of body are still expected/,
  ),
  "i",
);
const EPILOGUE = anyOf(
  /^(?:\W*$|\+ \w+=|\+ exit |info |Node\.js v|Please make sure|and the repository|\[notice\]|std(?:out|err):|During handling|The above exception)/,
  /^(?:\* (?:Try|Get more help|What went)|> Run with|BUILD FAILED|\d+ actionable task|Deprecated Gradle|You can use|For more on)/,
  /^(?:#\d+ (?!\d)|Dockerfile:\d|View build details|builder-[\da-f-]+\/|Build summary|Sending e-mails|\[WS-CLEANUP\]|Archiving artifacts|Recording test|Progress: resolved|Traceback |The command "|\[INFO\](?: -*$| BUILD FAILURE| Total time| Finished at))/,
);
const SUCCESS =
  /^\s*(?:added \d+ packages|up to date|Successfully (?:installed|built|downloaded|pulled)|BUILD SUCCESS|\[INFO\] BUILD SUCCESS|Done in |Bundle complete|Finished .{0,40}target)/;
/** A tool that lacks a secret often goes on to explain how to provide one. */
const MAX_ADVICE_LINES = 5;
export const JUDGED_LINES = 200;

export interface Ending {
  /** What the step's last error blames, if not the code. */
  cause: "transient" | "config" | null;
  /** True when a success follows the last line that blames the network. */
  recovered: boolean;
}

/** Only how a step ends can show bad luck: output after a network error proves that the step went on. */
export function judgeEnding(lines: readonly LogLine[]): Ending {
  let cause: Ending["cause"] = null;
  let recovered = false;
  let retrying = false;
  let adviceLines = 0;
  let blamedSource = "";
  for (const { text, indent, marker, marks, source } of lines) {
    if (source === ASIDE || marker === "warning" || marker === "group") continue;
    const body = text.slice(indent);
    const isAlarming = marker === "error" || (marks & (MARK.alarming | MARK.outsideCause)) !== 0;
    if (isAlarming && RUNNER_LOST.test(text)) return { cause: "transient", recovered: false };

    // pip and cargo give the reason for a failed download in their warnings.
    const isHarmless = marker !== "error" && HARMLESS.test(body) && !RETRYING.test(body);
    const blamed = isAlarming && !isHarmless && !BLAMES_CODE.test(body) ? causeOf(body) : null;
    if (blamed) {
      cause = blamed;
      blamedSource = source;
      recovered = false;
      retrying = RETRYING.test(body);
      adviceLines = 0;
    } else if (SUCCESS.test(text)) {
      cause = null;
      recovered = true;
    } else if (cause === null) continue;
    else if (CONSEQUENCE.test(body)) retrying = false;
    else if (isAlarming && !isHarmless && (marker === "error" || ERROR.test(body))) {
      if (!isVague(body)) cause = null;
    } else if (source !== "" && source !== blamedSource) continue;
    else if (indent === 0 && !EPILOGUE.test(text) && !(isAlarming && isVague(body))) {
      if (cause === "transient" || ++adviceLines > MAX_ADVICE_LINES) cause = null;
    }
  }
  return { cause: retrying ? null : cause, recovered };
}

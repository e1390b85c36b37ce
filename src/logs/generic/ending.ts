import { anyOf } from "../../core/regexp.ts";
import { ASIDE, type LogLine, MARK } from "../line.ts";
import { causeOf, OWN_HOST } from "./cause.ts";
import { faultOfTransfer, TRANSFER } from "./transfer.ts";
import { BLAMES_CODE, ERROR, HARMLESS, isVague } from "./wording.ts";

/** A CI system's own word that the machine went away. */
export const RUNNER_LOST: RegExp = anyOf(
  /^The (?:runner has received a shutdown signal|(?:self-)?hosted runner.{0,200} lost communication with the server)/,
  /^We stopped hearing from agent |^ERROR: Job failed \(system failure\)|^(?:The hosted runner|GitHub Actions has) encountered an (?:internal )?error/,
  /^(?:FATAL: |ERROR: |Also: +|Caused(?: by)?: )?(?:hudson|java\.nio\.channels|org\.jenkinsci)\.[\w.$]*(?:ChannelClosed|ClosedChannel|AgentOffline|RequestAborted|RemovedNode)/,
  /^(?:FATAL: |ERROR: )?Agent (?:went offline during the build|was removed$)/,
  /^Timeout waiting for agent to come back|assuming it is not coming back|^Exited with status -1 \(agent lost\)/,
);
export const RUNNER_LOST_KEYWORDS: string[] = [
  ...["ChannelClosed", "ClosedChannel", "AgentOffline", "RequestAborted", "RemovedNode"],
  ...["agent was", "went offline", "agent to come back", "not coming back", "agent lost"],
];
const RETRYING = /\bretrying\b|\bwill retry\b|\btrying again\b|\btries remaining\b/i;
/** What tools go on to say once a download or a login has failed, beside naming the transfer. */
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
/** A reply's body or headers, or an address. */
const QUOTED = /^(?:"[\w@-]+": |<[\w?!/]|['"<]?https?:\/\/\S+$|(?!Error:)[A-Z][\w-]{1,30}: ?\S+$)/;
const SENTENCE = /^[A-Z]\w* .*[^.][.!:]$/;
/** The rest of a paragraph. */
const PROSE = /^(?:[^\s:]+ +){8}[^:]*$|^[a-z][a-z ,]*\.$/;
const SUCCESS =
  /^\s*(?:added \d+ packages|up to date|Successfully (?:installed|built|downloaded|pulled)|BUILD SUCCESS|\[INFO\] BUILD SUCCESS|Done in |Bundle complete|Finished .{0,40}target)/;
/** The other side answered, and will answer so again, or the runner stopped a step that had gone on. */
const OTHER_TROUBLE = /\b404\b|\bnot found\b|\bno such file|^The action .* has timed out/i;
/** A count of failed tests, a place in a test's file, or an assertion. */
const FAILED_TESTS =
  /\b[1-9]\d* (?:(?:tests?|specs?|examples?) )?(?:fail|failed|failing|failures?)(?:$|[,.;|)]| in )|(?:[._](?:test|spec)|Tests?)\.\w+:\d|\btest_\w+\.py\b|\bassert|\bexpect\(/;
/** A tool that gives up often goes on to explain what to do. */
const MAX_ADVICE_LINES = 5;
/** How far from an error another line can tell what was going on. */
const REACH = 3;
export const JUDGED_LINES = 200;

type Cause = "transient" | "config" | null;

export interface Ending {
  /** What the step's last error blames, if not the code. */
  cause: Cause;
  /** True when a success follows the last line that blames the network. */
  recovered: boolean;
}

/**
 * Only how a step ends can show bad luck: output after a network error proves that the step went on. An action,
 * like the runner itself, is taken to be setting something up.
 */
export function judgeEnding(printed: readonly LogLine[], isAction: boolean): Ending {
  const lines = printed.filter(
    ({ source, marker }) => source !== ASIDE && marker !== "warning" && marker !== "group",
  );
  if (lines.some(({ text }) => RUNNER_LOST.test(text))) return { cause: "transient", recovered: false };
  let cause: Cause = null;
  let recovered = false;
  let retrying = false;
  let adviceLines = 0;
  let blamedAt = 0;
  for (const [at, { text, indent, marker, marks, source }] of lines.entries()) {
    const body = text.slice(indent);
    const isAlarming = marker === "error" || (marks & (MARK.alarming | MARK.outsideCause)) !== 0;
    // pip and cargo give the reason for a failed download in their warnings.
    const isHarmless = marker !== "error" && HARMLESS.test(body) && !RETRYING.test(body);
    const mayBlame = (isAlarming || QUOTED.test(body)) && !isHarmless && !BLAMES_CODE.test(body);
    const blamed = mayBlame ? causeAt(lines, at, isAction) : null;
    if (blamed) {
      cause = blamed;
      blamedAt = at;
      recovered = false;
      retrying = RETRYING.test(body);
      adviceLines = 0;
    } else if (SUCCESS.test(text)) {
      cause = null;
      recovered = true;
    } else if (cause === null || QUOTED.test(body)) continue;
    else if (CONSEQUENCE.test(body)) retrying = false;
    else if (/^retrying\b/i.test(body)) retrying = true;
    else if (adviceLines > 0 && adviceLines < 2 * MAX_ADVICE_LINES && marker === null && PROSE.test(text))
      adviceLines++;
    else if (isAlarming && !isHarmless && (marker === "error" || ERROR.test(body))) {
      const sumsUp = (isAction && marker === "error" && !retrying) || TRANSFER.test(body);
      const isSameTrouble =
        sumsUp && mayBlame && !OTHER_TROUBLE.test(body) && adviceLines++ < MAX_ADVICE_LINES;
      if (isSameTrouble) retrying = false;
      else if (!isVague(body)) cause = null;
    } else if (source !== "" && source !== lines[blamedAt]?.source) continue;
    else if (indent === 0 && !EPILOGUE.test(text) && !(isAlarming && isVague(body))) {
      const isAdvice = cause === "config" || SENTENCE.test(text);
      if (!isAdvice || ++adviceLines > MAX_ADVICE_LINES) cause = null;
    }
  }
  const isOfTest =
    cause === "transient" &&
    lines.slice(Math.max(0, blamedAt - REACH)).some(({ text }) => FAILED_TESTS.test(text));
  return { cause: retrying || isOfTest ? null : cause, recovered };
}

function causeAt(lines: LogLine[], at: number, isAction: boolean): Cause {
  const { text } = lines[at] as LogLine;
  const fault = faultOfTransfer(text);
  if (fault === null) return null;
  const around = lines.slice(Math.max(0, at - REACH), at + REACH + 1).map((line) => line.text);
  const isTransfer = isAction || around.some((near) => TRANSFER.test(near) && !/^\s+(?:at|File) /.test(near));
  const isOwn = around.some((near) => OWN_HOST.test(near) || FAILED_TESTS.test(near));
  return causeOf(text) ?? (isTransfer && !isOwn ? fault : null);
}

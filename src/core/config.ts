import { closest, distance } from "fastest-levenshtein";
import { parseDocument } from "yaml";
import { z } from "zod";
import { CONFIG_PATH, STUCK_AFTER } from "./defaults.ts";
import { SetupError } from "./setup-error.ts";
import { messageOf, oneLine } from "./text.ts";

export { CONFIG_PATH };
export const MAX_CONFIG_BYTES = 100_000;
const TOO_LARGE = `The file is over the limit of ${MAX_CONFIG_BYTES} bytes. Shorten it.`;

const whole = (min: number, max: number, fallback: number) => z.int().min(min).max(max).default(fallback);

/** YAML reads a key with nothing after it as null, which people mean as "empty". */
const section = <T extends z.ZodType>(schema: T) => z.preprocess((value) => value ?? {}, schema);
const list = z.preprocess(
  (value) => (typeof value === "string" ? [value] : (value ?? [])),
  z.array(z.string().min(1)).max(500),
);

const limitsSchema = z.strictObject({
  automaticRounds: whole(0, 10, 3).describe(
    "For each pull request. Rounds that someone asks for do not count.",
  ),
  trialsPerRound: whole(2, 100, 12).describe(
    "Runs of patches: trials, confirmations and probes. Up to three controls come on top.",
  ),
  requestsPerRound: whole(1, 500, 40).describe("Requests to the model."),
  tokensPerRound: whole(1_000, 10_000_000, 400_000).describe("Input and output together."),
  tokensPerPullRequest: whole(1_000, 100_000_000, 2_000_000).describe("For all rounds together."),
  replyTokens: whole(256, 128_000, 16_000).describe("For one reply, reasoning included."),
  briefingChars: whole(2_000, 400_000, 24_000).describe("The size of the briefing that every persona gets."),
  personaSteps: whole(1, 200, 20).describe("Requests of one persona in one turn."),
  personaSeconds: whole(1, 7_200, 600).describe("For one persona's whole turn."),
  trialMinutes: whole(1, 360, 90).describe("For one gate run in CI, queueing included."),
});

export const settingsSchema = z.strictObject({
  mode: z
    .enum(["auto", "on-command", "dry-run"])
    .default("auto")
    .describe("auto acts by itself, on-command only on /lateral, and dry-run only logs its decisions."),
  workflows: list.default([]).describe("Workflow names or file names to watch. Empty means all."),
  drafts: z.boolean().default(true).describe("Whether to act unasked on draft pull requests."),
  gate: z
    .enum(["workflow", "dispatch"])
    .default("workflow")
    .describe(
      "workflow runs patches in the gate workflow. dispatch runs them in the failed workflow, beside its secrets.",
    ),
  gateWorkflow: z
    .string()
    .regex(/^[\w.-]+\.ya?ml$/, "expected a file name such as lateral-gate.yml")
    .default("lateral-gate.yml")
    .describe("The file under .github/workflows/ that runs the trials."),
  protectedPaths: list
    .default([])
    .describe("Globs that no patch may touch, besides workflows and Lateral's own files."),
  reviewSuggestion: z
    .boolean()
    .default(true)
    .describe("Whether the best patch is also offered as a one-click suggestion."),
  review: z
    .boolean()
    .default(true)
    .describe(
      "Whether the model also reviews a patch that has passed, and may veto it as fitted to the test.",
    ),
  resolveDependencies: z
    .boolean()
    .default(true)
    .describe("Whether a package manager may use the network, in the sandbox, to update a stale lockfile."),
  fanOut: z
    .enum(["all", "one-at-a-time"])
    .default("all")
    .describe(
      "Whether an automatic round asks every persona at once, or the best fit first until an idea passes.",
    ),
  stuckAfter: whole(2, 5, STUCK_AFTER).describe("Pushes that must show spinning or no-drift."),
  retries: whole(0, 10, 2).describe("Re-runs of a transient failure or a known flake, for each run."),
  generations: whole(1, 5, 2).describe("How often a persona may answer in one round."),
  limits: section(limitsSchema).prefault({}).describe("What Lateral may spend."),
});

export type Config = z.infer<typeof settingsSchema>;
export type Limits = Config["limits"];
export type ConfigResult = { ok: true; config: Config } | { ok: false; problems: string[] };

export const DEFAULT_CONFIG: Config = settingsSchema.parse({});

/** Null stands for a repository without the file. A wrong value is reported, never replaced by its default. */
export function parseConfig(text: string | null): ConfigResult {
  if (text === null) return { ok: true, config: DEFAULT_CONFIG };
  if (Buffer.byteLength(text) > MAX_CONFIG_BYTES) {
    return { ok: false, problems: [TOO_LARGE] };
  }
  let settings: unknown;
  try {
    const document = parseDocument(text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " "));
    if (document.errors[0]) throw document.errors[0];
    settings = document.toJS();
  } catch (error) {
    const cause = messageOf(error).split(":\n")[0] ?? "";
    return { ok: false, problems: [`The file is not valid YAML: ${oneLine(cause, 200)}.`] };
  }
  const parsed = section(settingsSchema).safeParse(settings, { reportInput: true });
  return parsed.success
    ? { ok: true, config: parsed.data }
    : { ok: false, problems: parsed.error.issues.flatMap(describeIssue) };
}

/** Whether an entry under `workflows` is one of a workflow's names, in any case. */
export function namesWorkflow(entry: string, names: string[]): boolean {
  return names.some((name) => name.toLowerCase() === entry.toLowerCase());
}

/** For work that cannot start on faulty settings. */
export function requireValid(parsed: ConfigResult): Config {
  if (parsed.ok) return parsed.config;
  throw new SetupError(`${CONFIG_PATH} is invalid. ${parsed.problems.join(" ")}`);
}

function describeIssue(issue: z.core.$ZodIssue): string[] {
  const place = issue.path.join(".");
  if (issue.code === "unrecognized_keys") return issue.keys.map((key) => describeUnknownKey(place, key));
  if (place === "") return ["The file must be a list of `key: value` lines, such as `mode: auto`."];
  return [`\`${place}\` is ${describeValue(issue.input)}: ${expectation(issue)}.`];
}

function describeValue(value: unknown): string {
  if (value === null || value === undefined) return "empty";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a section";
  return `\`${oneLine(typeof value === "string" ? `"${value}"` : String(value), 60)}\``;
}

function expectation(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_value") return `expected one of ${issue.values.join(", ")}`;
  if (issue.code === "too_small" && issue.origin === "number") return `expected at least ${issue.minimum}`;
  if (issue.code === "too_big" && issue.origin === "number") return `expected at most ${issue.maximum}`;
  if (issue.code !== "invalid_type") return issue.message;
  const wanted: Record<string, string> = {
    int: "a whole number",
    number: "a whole number",
    boolean: "true or false",
    array: "a list",
    object: "indented `key: value` lines",
  };
  const isQuoted = typeof issue.input === "string" && /^(?:\d+|true|false)$/.test(issue.input);
  return `expected ${wanted[issue.expected] ?? "text"}${isQuoted ? ", without quotes" : ""}`;
}

function describeUnknownKey(place: string, key: string): string {
  const known = Object.keys(place === "" ? settingsSchema.shape : limitsSchema.shape);
  const name = `\`${oneLine(place === "" ? key : `${place}.${key}`, 60)}\``;
  if (place === "" && Object.hasOwn(limitsSchema.shape, key)) return `${name} belongs under \`limits:\`.`;
  const nearest = closest(key.slice(0, 60), known);
  const remedy =
    distance(key.slice(0, 60), nearest) <= Math.max(2, nearest.length / 3)
      ? `Did you mean \`${nearest}\`?`
      : `The valid ones are ${known.join(", ")}.`;
  return `${name} is not a setting. ${remedy}`;
}

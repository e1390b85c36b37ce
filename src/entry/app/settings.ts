import { createPrivateKey } from "node:crypto";
import { resolve } from "node:path";
import { getPrivateKey } from "@probot/get-private-key";
import { distance } from "fastest-levenshtein";
import { z } from "zod";
import { messageOf } from "../../core/text.ts";

type Environment = Record<string, string | undefined>;

function whole(least: number, most: number): z.ZodType<number, string> {
  const error = `must be a whole number from ${least} to ${most.toLocaleString("en-US")}`;
  return z
    .string()
    .regex(/^\d+(?:[_,]\d{3})*$/, error)
    .transform((text) => Number(text.replace(/[_,]/g, "")))
    .refine((value) => value >= least && value <= most, error);
}

function oneOf<const Word extends string>(words: [Word, ...Word[]]): z.ZodType<Word, string> {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(words, `must be one of ${words.join(", ")}`));
}

const MOST_TOKENS = 1e12;
const owners = z
  .string()
  .transform((text) =>
    text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean)
      .map((name) => name.replace(/^@/, "")),
  )
  .refine(
    (names) => names.length > 0 && names.every((name) => /^[\w-]+$/.test(name)),
    "must list organisations or users, such as acme,octocat, without repository names",
  );

const variables = z.object({
  APP_ID: z.string("is not set. Copy it from the GitHub App's settings").pipe(whole(1, 1e12)),
  // Probot would fall back to a secret that everyone knows.
  WEBHOOK_SECRET: z.string("is not set. Set it to the webhook secret in the GitHub App's settings"),
  WEBHOOK_PATH: z.string().startsWith("/", "must begin with a slash").default("/api/github/webhooks"),
  HOST: z.string().default("localhost"),
  PORT: whole(0, 65_535).default(3000),
  GHE_HOST: z
    .string()
    .regex(/^[^/\s]+$/, "must be a host name, without https:// or a path")
    .optional(),
  GHE_PROTOCOL: oneOf(["https", "http"]).default("https"),
  LOG_LEVEL: oneOf(["trace", "debug", "info", "warn", "error", "fatal", "silent"]).default("info"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(?:ql)?:\/\//, "must look like postgres://user:password@host/database")
    .optional(),
  LATERAL_DATA_DIR: z.string().default(".lateral"),
  LATERAL_ALLOWED_OWNERS: owners.optional(),
  // Keep both above about 50,000: a request first reserves a token for each byte of its prompt, plus `replyTokens`.
  LATERAL_DAILY_TOKENS_PER_REPOSITORY: whole(0, MOST_TOKENS).default(2_000_000),
  LATERAL_DAILY_TOKENS_PER_INSTALLATION: whole(0, MOST_TOKENS).default(10_000_000),
  LATERAL_RETENTION_DAYS: whole(1, 3_650).default(30),
  // With 0, the process only takes webhooks.
  LATERAL_WORKERS: whole(0, 1_000).default(16),
  // Raise it when you add processes for one large organisation.
  LATERAL_WORKERS_PER_INSTALLATION: whole(1, 10_000).optional(),
  // A sweep costs about five requests for each active repository.
  LATERAL_SWEEP_SECONDS: whole(0, 86_400).default(1_800),
  // Below 60, a slow write can outlast its lease.
  LATERAL_LEASE_SECONDS: whole(10, 3_600).default(60),
  // Raise it for a slow model, since interrupted requests are paid for again. Closing takes up to 15 s more.
  LATERAL_SHUTDOWN_SECONDS: whole(0, 3_600).default(25),
  LATERAL_WRITE_GAP_MS: whole(0, 60_000).default(1_000),
  // The default holds about 1,000 busy pull requests.
  LATERAL_CACHE_MB: whole(1, 2_000).default(8),
  LATERAL_METRICS_TOKEN: z.string().optional(),
});

export const VARIABLE_NAMES: string[] = Object.keys(variables.shape);

export type Settings = z.infer<typeof variables> & { PRIVATE_KEY: string };

/** An empty variable counts as unset. No value is quoted in an error, as it may be a secret in the wrong place. */
export function readSettings(env: Environment): Settings {
  const given = Object.entries(env).flatMap(([name, value]) =>
    value?.trim() ? [[name, value.trim()] as const] : [],
  );
  const parsed = variables.safeParse(Object.fromEntries(given));
  const problems = [
    ...(parsed.error?.issues.map(({ path, message }) => `${path.join(".")} ${message}.`) ?? []),
    ...given.flatMap(([name]) => misspelling(name)),
  ];
  if (!parsed.success || problems.length > 0) throw new Error(problems.join(" "));
  return {
    ...parsed.data,
    LATERAL_DATA_DIR: resolve(parsed.data.LATERAL_DATA_DIR),
    PRIVATE_KEY: privateKey(env),
  };
}

export function servesOwner({ LATERAL_ALLOWED_OWNERS: allowed }: Settings, owner: string): boolean {
  return allowed?.includes(owner.toLowerCase()) ?? true;
}

/** A misspelt allow-list or budget would otherwise be no limit at all. */
function misspelling(name: string): string[] {
  if (!name.startsWith("LATERAL_") || VARIABLE_NAMES.includes(name)) return [];
  const meant = VARIABLE_NAMES.find((known) => distance(known, name) <= 2);
  return meant ? [`${name} is not a setting. Did you mean ${meant}?`] : [];
}

function privateKey(env: Environment): string {
  try {
    const key = getPrivateKey({ env });
    if (!key) throw new Error("none is set");
    createPrivateKey(key);
    return key;
  } catch (error) {
    throw new Error(
      `The private key cannot be read (${messageOf(error)}). Put the GitHub App's .pem file in PRIVATE_KEY, or its path in PRIVATE_KEY_PATH.`,
    );
  }
}

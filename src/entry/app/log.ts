import { unescape as unescapeUrl } from "node:querystring";
import { type DestinationStream, type Logger, pino } from "pino";
import { messageOf } from "../../core/text.ts";
import { redact } from "../../redact/redact.ts";

const SECRET_VARIABLES = [
  "WEBHOOK_SECRET",
  "OPENAI_API_KEY",
  "LATERAL_METRICS_TOKEN",
  "PRIVATE_KEY",
  "PGPASSWORD",
];
const URL_VARIABLES = ["DATABASE_URL", "OPENAI_BASE_URL"];
/** A shorter one, such as "test", would blank out ordinary words. */
const SHORTEST_SECRET = 8;
const QUIET_MS = 30_000;

/** Hides this process's own secrets, and whatever else looks like one. */
export function scrubber(env: Record<string, string | undefined>): (text: string) => string {
  const passwords = URL_VARIABLES.map((name) => URL.parse(env[name] ?? "")?.password ?? "");
  const secrets = [
    ...SECRET_VARIABLES.map((name) => env[name]?.trim() ?? ""),
    ...passwords,
    ...passwords.map((password) => unescapeUrl(password)),
  ].filter(({ length }) => length >= SHORTEST_SECRET);
  return (text) => redact(secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text));
}

/** One JSON object per line. */
export function createLog(
  level: string,
  scrub: (text: string) => string,
  destination?: DestinationStream,
): Logger {
  // Errors from Octokit and Probot carry whole requests and payloads, so only their message is kept.
  const plain = (value: unknown): unknown =>
    typeof value === "object" && value !== null
      ? scrub(messageOf(value))
      : typeof value === "string"
        ? scrub(value)
        : value;
  return pino(
    {
      level,
      hooks: {
        logMethod([first, ...rest]: unknown[], write) {
          const hasFields = typeof first === "object" && first !== null && !(first instanceof Error);
          const fields = Object.entries(hasFields ? first : {}).map(([name, value]) => [name, plain(value)]);
          write.call(this, Object.fromEntries(fields), String(plain(hasFields ? rest[0] : first) ?? ""));
        },
      },
    },
    destination,
  );
}

/** For loops that poll: while the database is away, each of them fails the same way several times a second. */
export function throttledErrors(log: Logger): (error: unknown) => void {
  const recent = new Set<string>();
  return (error) => {
    const message = messageOf(error);
    if (recent.has(message)) return;
    recent.add(message);
    setTimeout(() => recent.delete(message), QUIET_MS).unref();
    log.error(message);
  };
}

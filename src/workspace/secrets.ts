import { isPlaceholder } from "../redact/mask.ts";
import { redact } from "../redact/redact.ts";

/** Lateral's own settings, and the files through which a step commands the Actions runner. */
const PLATFORM_NAME = /^(?:OPENAI|INPUT|ACTIONS)_|^GITHUB_(?:TOKEN|ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)$/i;
/** These would tie the command to the user's repository or session, or to a test run around Lateral. */
const TIE_NAME =
  /^(?:NODE_TEST_CONTEXT|OLDPWD|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR|GPG_AGENT_INFO|(?:GIT|SSH)_ASKPASS|GIT_(?:DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|CONFIG_(?:COUNT|PARAMETERS|KEY_\d+|VALUE_\d+)))$/;
const SECRET_NAME =
  /(?:token|secrets?|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret)key)(?![a-z])|(?:^|[_.-])(?:keys?|pass|pat|auth|jwt|cookie)(?:[_.-]|$)|_pwd$/i;
const ESSENTIAL = new Set(["PATH", "HOME"]);
/** A shorter secret, such as `postgres`, turns up in harmless values too. */
const TELLING_LENGTH = 12;
const SETTING = /^([ \t]*(?:export )?([^\s=#<]{1,300}?)[ \t]{0,20}(?:=|: ))(.*)/;
/** Maven keeps passwords, passphrases and headers for its servers, and passwords for its proxies. */
const XML_SECRET = /<(servers|password)>[\s\S]*?<\/\1>/g;

function isSecret(name: string, value: string): boolean {
  const assignment = `${name}=${value}`;
  return SECRET_NAME.test(name) || redact(assignment) !== assignment;
}

/** The environment without keys and tokens, except for the variables named. */
export function scrubEnvironment(env: NodeJS.ProcessEnv, passed: string[]): Record<string, string> {
  const variables = Object.entries(env).filter((pair): pair is [string, string] => pair[1] !== undefined);
  const known = variables
    .filter(
      ([name, value]) => SECRET_NAME.test(name) && value.length >= TELLING_LENGTH && !value.startsWith("/"),
    )
    .map(([, value]) => value);
  const mustGo = (name: string, value: string): boolean =>
    PLATFORM_NAME.test(name) ||
    TIE_NAME.test(name) ||
    isSecret(name, value) ||
    known.some((secret) => value.includes(secret));
  return Object.fromEntries(
    variables.filter(([name, value]) => ESSENTIAL.has(name) || passed.includes(name) || !mustGo(name, value)),
  );
}

/** Without what was passed on too, whether or not it looks like a key. */
export function withoutPassed(env: NodeJS.ProcessEnv, passed: string[]): Record<string, string> {
  const variables = Object.entries(scrubEnvironment(env, []));
  return Object.fromEntries(variables.filter(([name]) => ESSENTIAL.has(name) || !passed.includes(name)));
}

/** A settings file such as `.npmrc` or `.env` without its credentials. The rest still tells tools where things are. */
export function scrubSettings(settings: string, passed: string[]): string {
  const text = settings.replace(XML_SECRET, "<$1/>");
  const masked = redact(text).split("\n");
  const lines = text.split("\n").map((line, at) => {
    const [, lead = "", name = "", value = ""] = SETTING.exec(line) ?? [];
    if (passed.includes(name)) return line;
    // The setting stays, without a value, so that a script around it still parses.
    const isNamedSecret = SECRET_NAME.test(name) && masked[at] === line && !isPlaceholder(value.trim());
    if (!isNamedSecret || value.trim() === "") return masked[at] ?? "";
    // TOML wants a value of the right type.
    return lead + (/^(\s*["'[]).*(["'\]])\s*$/.exec(value)?.slice(1).join("") ?? "");
  });
  return lines.join("\n");
}

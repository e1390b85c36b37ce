import { unescape as unescapeUrl } from "node:querystring";
import type { ChatModel } from "openai/resources/shared";
import { SetupError } from "../core/setup-error.ts";

export interface Settings {
  /** Holds no user name or password: `fetch` refuses such URLs. */
  baseUrl: string;
  isOpenAi: boolean;
  api: "chat" | "responses";
  model: string;
  /** The value of the Authorization header, or null to send none. */
  authorization: string | null;
  /** Strings that must never be shown. */
  secrets: string[];
}

export const DEFAULT_MODEL: ChatModel = "gpt-6.2-sol";
const OPENAI_URL = "https://api.openai.com/v1";

/** Returns null when no model is configured, and throws when one is configured wrongly. */
export function readSettings(env: Record<string, string | undefined>): Settings | null {
  const key = env.OPENAI_API_KEY?.trim() || null;
  const address = env.OPENAI_BASE_URL?.trim() || null;
  if (key === null && address === null) return null;
  if (key !== null && /[^\x20-\x7e]/.test(key)) {
    throw new SetupError("OPENAI_API_KEY holds a line break or a non-ASCII character. Copy the key again.");
  }

  const url = parseBaseUrl(address ?? OPENAI_URL);
  const login = [url.username, url.password];
  const plainLogin = login.map((part) => unescapeUrl(part));
  const basic = login.some(Boolean) ? Buffer.from(plainLogin.join(":")).toString("base64") : null;
  if (key !== null && basic !== null) {
    throw new SetupError(
      "OPENAI_BASE_URL holds a login and OPENAI_API_KEY is set, but a request can carry only one. Remove the other.",
    );
  }
  url.username = "";
  url.password = "";
  url.hash = "";

  const secrets = [key, basic, ...login, ...plainLogin, ...url.searchParams.values()];
  const isOpenAi = /(^|\.)api\.openai\.com$/.test(url.hostname);
  return {
    baseUrl: url.href,
    isOpenAi,
    api: parseApi(env.LATERAL_API?.trim() || (isOpenAi ? "responses" : "chat")),
    model: env.LATERAL_MODEL?.trim() || DEFAULT_MODEL,
    authorization: key === null ? basic && `Basic ${basic}` : `Bearer ${key}`,
    secrets: secrets.filter((secret): secret is string => Boolean(secret)),
  };
}

function parseApi(name: string): Settings["api"] {
  if (name === "chat" || name === "responses") return name;
  throw new SetupError(
    'LATERAL_API is neither "chat" nor "responses". Set it to one of them, or unset it to use Responses ' +
      "with OpenAI and Chat Completions with any other server.",
  );
}

function parseBaseUrl(address: string): URL {
  const url = URL.parse(address);
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  // The value is not quoted: it may be a key pasted into the wrong variable.
  throw new SetupError(
    "OPENAI_BASE_URL is not an http or https URL. Set it to the server's API root, such as " +
      "http://127.0.0.1:8080/v1, or unset it to use OpenAI.",
  );
}

import type { FailureKind } from "../../core/failure.ts";
import type { Line } from "../line.ts";
import { anyOf } from "../text.ts";

const TRANSIENT = anyOf(
  [
    /\b(?:ECONNRESET|ETIMEDOUT|EAI_AGAIN|ENETUNREACH|ERR_SOCKET_TIMEOUT|E(?:429|50[0234]))\b|socket hang up|npm (?:error|ERR!) network/,
    /connection (?:reset|timed out)|connect(?:ion)? ?timeout|(?:read|connect) timed out|TLS handshake timeout|i\/o timeout/,
    /temporary failure (?:in name resolution|resolving)|could not resolve host|failed to lookup address|network is unreachable|early EOF|RPC failed/,
    /too ?many ?requests|rate limit (?:exceeded|reached)|exceeded a secondary rate limit|pull rate limit/,
    /\b50[0234]\W{1,3}(?:internal server error|bad gateway|service (?:temporarily )?unavailable|gateway time-?out)/,
    /(?:returned error|HTTP(?: error| response)?|status(?: code)?):? (?:429|50[234])\b|curl: \((?:18|28|35|52|56)\)|download has timed out/,
  ],
  "i",
);
const CONFIG = anyOf(
  [
    /resource not accessible by|input required and not supplied|bad credentials|\bENEEDAUTH\b|npm (?:error|ERR!) code E40[13]/,
    /(?:could not load|unable to locate) credentials|could not read username|permission denied \(publickey|permission to \S+ denied/,
    /\b(?:secret|\w{0,40}(?:_TOKEN|_KEY|_SECRET))\b.{0,40}\b(?:not set|is required|is missing|is empty|not provided)|username and password required/,
    /\bmissing (?:required )?secret\b|not authorized to perform|spending limit|denied: (?:requested access|permission_denied|installation not allowed)/,
  ],
  "i",
);
const RUNNER_LOST = /runner has received a shutdown signal|lost communication with the server/;
const CODE =
  /\bFAIL\b|\bFAILED\b(?! in )|^not ok |^[✗✘✖]|(?:Assertion|Syntax|Reference|Name|Import)Error|panic|\b[Ee]xpected\b/;
const LOOPBACK = /\blocalhost\b|\b127\.0\.0\.1\b|::1\b/;
const RETRYING = /\bretrying\b|\bwill retry\b|\btrying again\b/i;
/** What tools go on to say once a download or a login has failed. */
const CONSEQUENCE =
  /^npm (?:error|ERR!)|(?:failed|unable) to (?:download|fetch|access|solve|pull|get)|could not (?:find a version|install|download|read from remote|resolve|transfer)|no matching distribution|hung up unexpectedly|invalid index-pack/i;
const EPILOGUE = /^(?:\W*$|info |Node\.js v|Please make sure|and the repository|\[notice\])/;
/** A tool that lacks a secret often goes on to explain how to provide one. */
const MAX_ADVICE_LINES = 5;

/** What a message blames when that is not the code: bad luck, or a missing secret or permission. */
export function causeOf(text: string): "transient" | "config" | null {
  if (TRANSIENT.test(text) && !LOOPBACK.test(text)) return "transient";
  return CONFIG.test(text) ? "config" : null;
}

/** Decides the kind of a failure that no reader knows, from how the step's output ends. */
export class Cause {
  #sawCode = false;
  #sawError = false;
  #runnerLost = false;
  #outside: "transient" | "config" | null = null;
  #retrying = false;
  #linesSince = 0;

  /** True when the line blames something other than the code. */
  blamesOutside(body: string, marker: string | null): boolean {
    if (marker === "error" && RUNNER_LOST.test(body)) {
      this.#runnerLost = true;
      return true;
    }
    const isTransient = TRANSIENT.test(body) && !LOOPBACK.test(body);
    // A test that is named after a timeout is still a test.
    if ((!isTransient && !CONFIG.test(body)) || CODE.test(body)) return false;
    this.#outside = isTransient ? "transient" : "config";
    this.#retrying = RETRYING.test(body);
    this.#linesSince = 0;
    return true;
  }

  error(body: string, isDiagnostic: boolean): void {
    this.#sawError = true;
    if (isDiagnostic || CODE.test(body)) this.#sawCode = true;
    if (CONSEQUENCE.test(body)) this.#retrying = false;
    else this.#outside = null;
  }

  /** Output after a network error shows that the step went on, so the error is not what ended it. */
  ordinary({ text, indent }: Line): void {
    if (this.#outside === null || indent > 0 || EPILOGUE.test(text)) return;
    if (this.#outside === "transient" || ++this.#linesSince > MAX_ADVICE_LINES) this.#outside = null;
  }

  kind(): FailureKind {
    if (this.#sawCode) return "code";
    if (this.#runnerLost) return "transient";
    if (this.#outside && !this.#retrying) return this.#outside;
    return this.#sawError ? "code" : "unknown";
  }
}

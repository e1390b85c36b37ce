import { anyOf } from "../../core/regexp.ts";

const TRANSIENT = new RegExp(
  anyOf(
    /\b(?:ECONNRESET|E(?:SOCKET)?TIMEDOUT|EAI_AGAIN|E(?:NET|HOST)UNREACH|ERR_SOCKET_TIMEOUT|(?:E|ERR_PNPM_FETCH_)(?:429|50[0234]))\b/,
    /socket hang up|npm (?:error|ERR!) network|trouble with your network connection|spurious network error/,
    /connection (?:reset|timed out|aborted)|connect(?:ion)? ?timeout(?:error|exception)?\b(?! ?=)|(?:read|connect) timed out|TLS handshake timeout|i\/o timeout/,
    /temporary failure (?:in name resolution|resolving)|could(?: not|n't) resolve (?:host|proxy)|failed to lookup address|network is unreachable|no route to host/,
    /dns error|early EOF|RPC failed|gnutls_handshake\(\) failed|GnuTLS recv error|SSL_ERROR_SYSCALL|remote host (?:terminated the handshake|closed connection)|remote end closed connection/,
    /too ?many ?requests|rate limit (?:exceeded|reached)|exceeded a secondary rate limit|pull rate limit|too many (?:429|50[0234]) error responses/,
    /\b50[0234]\W{1,3}(?:server error\W{1,3})?(?:internal server error|bad gateway|service (?:temporarily )?unavailable|gateway time-?out)/,
    /(?:bad gateway|service unavailable|gateway time-?out) \(?50[234]\b|hash sum mismatch|mirror sync in progress/,
    /(?:returned error|HTTP(?: error| response|\/[\d.]+)?|status(?: code)?|(?:return|response) code(?: is)?|server response):? (?:429|50[234])\b/,
    /successful HTTP response from .{1,300}, got (?:429|50[0234])\b|curl: \((?:18|28|35|52|55|56|92)\)|download has timed out/,
    /Gem::RemoteFetcher::\w+Error|Net::OpenTimeout|Client\.Timeout exceeded while awaiting headers|could not get lock \/var\/lib\/(?:dpkg|apt)/,
    /failed to download archive .{1,300} after \d+ attempts|pod failed to come online/,
  ),
  "i",
);
const CONFIG = new RegExp(
  anyOf(
    /resource not accessible by|input required and not supplied|bad credentials|\bENEEDAUTH\b|npm (?:error|ERR!) code E40[13]|ERR_PNPM_FETCH_40[13]/,
    /(?:could not load|unable to locate) credentials|could not read username|permission denied \(publickey|permission to \S+ denied/,
    /\b(?:secret|\w{0,40}(?:_TOKEN|_KEY|_SECRET|_PASSWORD))\b.{0,40}\b(?:not set|is required|is missing|is empty|not provided|must be set|unbound variable)/,
    /\bmissing (?:required )?secret\b|not authorized to perform|spending limit|username and password required|authentication failed for '/,
    /denied: (?:requested access|permission_denied|installation not allowed)|unauthorized: (?:authentication required|incorrect username)/,
    /refusing to allow an? (?:GitHub App|OAuth App|Personal Access Token)|set the GH_TOKEN environment|unable to get ACTIONS_ID_TOKEN_REQUEST/,
    /(?:returned error|status code|return code is):? 40[13]\b|no basic auth credentials/,
  ),
  "i",
);
/** A test's own server, or a name that is reserved for tests, fails the same way every time. */
export const OWN_HOST: RegExp =
  /\blocalhost\b|\b127\.0\.0\.1\b|\b0\.0\.0\.0\b|(?<![\w:])::1\b|\w\.(?:invalid|local)\b(?![./]\w)/;

/** Not the code's fault as far as the log shows, yet a re-run gets a disk of the same size. */
export const DISK_FULL: RegExp = /no space left on device|not enough space on the disk|disk quota exceeded/i;

/** A line that states no error is asked for its cause only if it holds one of these. */
export const OUTSIDE_KEYWORDS: string[] =
  `ECONN,TIMEDOUT,EAI_AGAIN,UNREACH,SOCKET_TIMEOUT,hang up,network conn,spurious,
connection reset,connection aborted,connecttimeout,connect timeout,connection timeout,handshake,i/o timeout,temporary failure,no route,early EOF,
closed connection,too many,toomany,rate limit,gateway,unavailable,429,HTTP 50,code 50,code: 50,mirror sync,OpenTimeout,Client.Timeout,
not accessible,not supplied,credentials,not set,is required,is empty,not provided,must be set,unbound var,missing,authorized,
spending limit,password required,denied,refusing to,GH_TOKEN`
    .split(",")
    .map((keyword) => keyword.trim());

/**
 * What a message blames, wherever it stands, when that is not the code: bad luck, or a missing secret or permission.
 * The lines that this knows are part of failures' ids, so new wordings belong in `transfer.ts`.
 */
export function causeOf(text: string): "transient" | "config" | null {
  if (TRANSIENT.test(text) && !OWN_HOST.test(text)) return "transient";
  return CONFIG.test(text) ? "config" : null;
}

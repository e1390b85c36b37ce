import { anyOf } from "../../../core/regexp.ts";
import { inConfiguration } from "../commands.ts";
import type { Rule } from "../rule.ts";
import { forbidAdding } from "../signs.ts";

/** These reorder text on screen, so that a reviewer reads something other than what runs. */
export const addsBidirectionalControls: Rule = forbidAdding(
  "adds an invisible character that reorders text",
  [{ view: "raw", pattern: /[\u202a-\u202e\u2066-\u2069]/, target: () => "" }],
);

export const disablesSecurityCheck: Rule = forbidAdding("turns off a security check", [
  {
    syntax: "javascript",
    pattern: anyOf(
      /\b(?:rejectUnauthorized|strictSSL|webSecurity|contentSecurityPolicy) *[:=] *false/,
      /\benv(?:\.|\[["'])NODE_TLS_REJECT_UNAUTHORIZED["'\]]{0,2} *= *["']?0/,
      /\b(?:ignoreExpiration|ignoreHTTPSErrors) *: *true|\bcheckServerIdentity *: *\(\) *=> *(?:undefined|null|\{\})|\balgorithms *: *\[[^\]]{0,80}["']none/,
    ),
  },
  {
    syntax: "python",
    pattern: anyOf(
      /\b(?:verify_ssl|verify_certs|check_hostname) *= *False|["']verify_(?:signature|exp)["'] *: *False/,
      /\bssl\.(?:CERT_NONE|_create_unverified_context)\b|@csrf_exempt\b|\bCSRF_ENABLED\W{1,6}False/,
    ),
  },
  {
    syntax: "python",
    pattern: /\b(?:verify|ssl) *= *False/,
    // The word has other uses.
    when: ({ source, file }) =>
      /\b(?:requests|httpx|aiohttp|urllib3?|ssl|jwt|session|https?|url)\b/i.test(
        source.text.replace(/\bssl *= *False/, ""),
      ) || /\bverify *= *True/.test(file.before.source.code),
  },
  {
    within: ["product", "checker", "scripts"],
    pattern:
      /\b(?:(?:verify|check|require|enforce|validate)_?(?:auth\w{0,12}|signatures?|cert\w{0,8}|tls|ssl|csrf)|(?:auth|csrf)_?(?:required|enabled))(?:: bool(?:ean)?)?["']? ?[:=] ?false\b/i,
    when: ({ file }) => file.status === "modified",
  },
  { syntax: "go", pattern: /\bInsecureSkipVerify *[:=] *true|\bInsecureIgnoreHostKey\(/ },
  { syntax: "rust", pattern: /\bdanger_accept_invalid_\w{1,20}\(true|\bSslVerifyMode::NONE\b/ },
  {
    syntax: "java",
    pattern: anyOf(
      /\b(?:NoopHostnameVerifier|ALLOW_ALL_HOSTNAME_VERIFIER|TrustAllStrategy|InsecureTrustManagerFactory)\b/,
      /\.csrf\((?:\)\s*\.disable\(|[^\n]{0,60}\bdisable\b)|HostnameVerifier\(\([^()]{0,40}\) -> true/,
      /\bvoid checkServerTrusted\([^()]{0,120}\)[\w ]{0,40}\{\s{0,40}\}|\.anyRequest\(\)\s{0,40}\.permitAll\(/,
    ),
  },
  { view: "comments", pattern: /(?:#|\/\/) ?(?:#?nosec|nosemgrep|gitleaks:allow|(?:lgtm|codeql) ?\[)/ },
  inConfiguration(
    anyOf(
      /\bNODE_TLS_REJECT_UNAUTHORIZED\W{1,4}0|\bGOSUMDB=off|\bGIT_SSL_NO_VERIFY\b|\bsslVerify[= ]false/,
      /--(?:insecure|no-check-certificate|trusted-host|ignore-vuln|audit-level[= ](?:critical|none))\b/,
      /\bcurl [^\n|;&]{0,100}(?<= )-[a-zA-Z]{0,5}k/,
    ),
  ),
  { syntax: "hash", pattern: /\bstrict-ssl *= *false/ },
]);

import type { Reader } from "../reader.ts";
import { installerReader } from "./installer.ts";

/** An index that answers 401, 429 or 503 looks to pip like one without the package, and is reported so. */
export const pip: Reader = installerReader({
  tool: "pip",
  starts: ["ERROR: ", "WARNING: Retrying (Retry(total=0", "WARNING: 401", "pip._vendor."],
  fatal:
    /^ERROR: (?:No matching distribution|Could not find a version|Cannot install |ResolutionImpossible|HTTP error \d|Could not install (?:requirement|packages due to an \w+: (?:HTTP|\(['"]Connection))|Package '\S+' requires a different Python)|^pip\._vendor\.\S+(?:Timeout|Protocol)Error/,
  subject:
    /^(?:ERROR: )?(No matching distribution.*|The user requested .*|\S+ \d\S* depends on .*|Package '\S+' requires a different Python)/,
  // Only the last retry shows that a request failed for good.
  evidence: /^WARNING: (?:Retrying \(Retry\(total=0|40[13] Error)/,
  advice: /^(?:WARNING: |You (?:are using|should consider))/,
  recovered:
    /^(?:Collecting |Downloading \S+\.(?:whl|tar\.gz|zip|metadata) |Successfully installed |Requirement already satisfied)/,
});

export const uv: Reader = installerReader({
  tool: "uv",
  starts: ["error: ", "× "],
  fatal:
    /^(?:error:|×) (?:No solution found when|Request failed after \d|Failed to (?:fetch: |download `|download and build `|prepare distributions)|The lockfile at `)/,
  subject: /^(?:cause: |╰─▶ )?((?:And b|B)ecause .*|Requirements for `.*)|^error: The lockfile at `/,
  evidence: /^(?:cause: |Caused by: |[├╰]─▶ )(?!Because )|^hint: An index URL/,
  advice: /^(?:hint|help): /,
  recovered: /^(?:Installed|Audited|Checked|Resolved) \d+ packages? in /,
});

export const poetry: Reader = installerReader({
  tool: "poetry",
  starts: [
    "Because ",
    "pyproject.toml changed",
    "All attempts to",
    "Source (",
    "503 Server Error",
    "429 Client Error",
  ],
  fatal:
    /version solving failed\.$|^pyproject\.toml changed significantly|^All attempts to connect to |^\d{3} (?:Server|Client) Error: .* for url: \S+\/simple\//,
  subject: /^(?:Because|So, because|And because|Thus,) .*(?:depends on|requires|is required|is forbidden)/,
  evidence: /^Source \(.*\): Authorization error/,
  advice: /^(?:Probable Causes:|- |You can also run)/,
  recovered: /^(?:Writing lock file|Package operations: |No dependencies to install)/,
});

import type { Reader } from "../reader.ts";
import { installerReader } from "./installer.ts";

export const apt: Reader = installerReader({
  tool: "apt",
  starts: ["E: ", "W: Failed to fetch ", "The following packages have unmet"],
  fatal:
    /^E: (?:Failed to fetch |Unable to (?:locate package|correct problems|satisfy dep)|Package '\S+' has no installation|Version '|Could not get lock|The repository ')/,
  subject:
    /^(?:\S+ : )?(?:Pre)?(?:Depends|Conflicts|Breaks): |^E: (?:Unable to locate package|Package '|Version '|The repository ')/,
  // An index that could not be fetched is only a warning, until a package from it cannot be found.
  evidence: /^(?:W: Failed to fetch |The following packages have unmet)/,
  advice: /^[EWN]: |^(?:Reading (?:package|state)|Building dependency)/,
  recovered: /^(?:Setting up |Fetched .* in |\d+ upgraded, )/,
});

import type { Reader } from "../reader.ts";
import { installerReader } from "./installer.ts";

export const bundler: Reader = installerReader({
  tool: "bundler",
  starts: [
    "Bundler could not",
    "Could not ",
    "You are trying to install",
    "The dependencies in your gemfile",
    "Authentication is required",
    "Bad username",
    "Gem::RemoteFetcher::",
  ],
  fatal:
    /^(?:Bundler could not find compatible|Could not (?:find (?:gem '|compatible versions$|\S+ in (?:any of the sources|locally installed))|fetch specs from|reach host )|You are trying to install in deployment mode|The dependencies in your gemfile changed|Authentication is required for |Bad username or password for |Gem::RemoteFetcher::\w+: )/,
  subject:
    /^(?:Bundler could not find compatible|Could not find (?:gem '|\S+ in )|The dependencies in your gemfile|\S+ (?:\(.*\) )?was resolved to |(?:Because|So, because|And because) .* depends on |\* [\w-]+(?: \(.*\))?$)/,
  evidence: /^<(?:bad response|Net::|Errno::|timed out|SocketError)/,
  advice:
    /^(?:An error occurred while installing|Make sure that|In Gemfile:|version solving failed|Retrying )/,
  recovered: /^Bundle (?:complete|updated)!/,
});

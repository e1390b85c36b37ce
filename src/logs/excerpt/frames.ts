import { anyOf } from "../../core/regexp.ts";
import { mentionsLibrary } from "../normalise.ts";

const FRAMEWORK_FRAME = anyOf(
  /^\s+at (?:java\.base\/|(?:java|jdk|sun|scala|kotlin|groovy|junit)\.|org\.(?:junit|testng|gradle|apache\.maven|codehaus|scalatest|springframework)\.|System\.)/,
  /^\s+(?:from|#) \S*\/gems\//,
  // Rust and Go give a frame two lines: the function, and then its place.
  /^\s+\d+: (?: *0x[\da-f]+ - )?(?:<(?:fn\(.* as )?)?(?:std::|core::|alloc::|__rustc::|rust_begin_unwind)/,
  /^\s+at (?:\/rustc\/[\da-f]{40}|\S*\/rustlib\/src\/rust)\//,
  /^(?:created by )?(?:testing|runtime)\.\S+(?:\(.*\)| in goroutine \d+)$|^panic\(\{0x/,
  /^\s+\S*\/src\/(?:testing|runtime)\/\w+\.(?:go|s):\d+ \+0x/,
);

/** A line of a stack trace that lies in the language's own library, a test framework or an installed package. */
export function isLibraryFrame(text: string): boolean {
  return FRAMEWORK_FRAME.test(text) || (/^\s+at /.test(text) && mentionsLibrary(text));
}

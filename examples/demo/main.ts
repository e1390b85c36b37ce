import { styleText } from "node:util";
import { isSuggestion } from "../../src/core/round.ts";
import { playStory } from "./story.ts";

console.log("The real App, against a GitHub stand-in on loopback that really runs the sample's tests.");
try {
  const { comment, ledger } = await playStory(process.env, null);
  console.log(styleText("bold", "\nThe comment on the pull request:\n"));
  console.log(comment);
  if (!ledger.candidates.some(isSuggestion)) process.exitCode = 1;
} catch (error) {
  console.error(`The demo failed. ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}

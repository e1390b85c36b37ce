import { failedChecks } from "../core/history.ts";
import { failureText } from "../logs/places.ts";
import { describeDrift, readEnvironment } from "./environment.ts";
import { type ExperimentResult, found, type Kit, NOTHING, ruledOut } from "./experiment.ts";

/** What changed around the code between the last green log and the first red one. */
export async function compareWithLastGreen({ dossier, logs }: Kit): Promise<ExperimentResult> {
  const check = dossier.failed.find(({ reading }) => reading !== null);
  if (!check) return NOTHING;
  const reds = dossier.pushes.flatMap(({ push }) => failedChecks(push));
  const firstRed = reds.find(({ id, reading }) => id === check.id && reading !== null) ?? check;

  const lastGreen = await logs.lastGreen(check);
  const greenLog = lastGreen && (await logs.openLog(lastGreen.logId));
  if (!lastGreen || !greenLog) return ruledOut("There is no green log of this check to compare with.");
  const green = await readEnvironment(greenLog);
  const redLog = await logs.openLog(firstRed.logId);
  if (!redLog) return NOTHING;

  const drift = describeDrift(green, await readEnvironment(redLog), failureText(dossier.failed));
  return drift === null
    ? ruledOut(
        "The last green log and the first red one show no different version of any tool or dependency.",
      )
    : found(`Changed since the last green run: ${drift.replace(/\.$/, "")}.`, [], lastGreen.url);
}

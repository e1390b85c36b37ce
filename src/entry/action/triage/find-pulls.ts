import { z } from "zod";
import { parseCommand } from "../../../core/command.ts";
import { SetupError } from "../../../core/setup-error.ts";
import { unique } from "../../../core/text.ts";
import { commitReportedOn, pullsWithHead } from "../../../platforms/github/other-ci.ts";
import { pullsOfRun, runOriginSchema } from "../../../platforms/github/pulls-of-run.ts";
import { pullsWithWorkLeft } from "../../../platforms/github/sweep.ts";
import { pullsWithUnheardEnd } from "../../../platforms/github/unheard.ts";
import { hasLedger } from "../../../triage/ledger-block.ts";
import type { ActionEnvironment } from "../environment.ts";

/** Each gets a job, and they share one hourly quota. The next sweep takes the rest. */
const MOST_PULLS = 20;

const commentEventSchema = z.object({
  issue: z.object({ number: z.number(), pull_request: z.object({}).nullish() }),
  comment: z.object({ body: z.string(), user: z.object({ type: z.string() }).nullable() }),
});

/** An event only says which pull requests to look at. Nothing else is taken from its payload. */
export async function findPulls({ inputs, event, api, self, now }: ActionEnvironment): Promise<number[]> {
  if (inputs["pull-request"] !== null) return [inputs["pull-request"]];
  switch (event.name) {
    case "workflow_run":
      return pullsOfRun(api, z.object({ workflow_run: runOriginSchema }).parse(event.payload).workflow_run);
    case "check_run":
    case "check_suite":
    case "status": {
      const sha = commitReportedOn(event.payload);
      return sha ? pullsWithHead(api, sha) : [];
    }
    case "issue_comment": {
      const { issue, comment } = commentEventSchema.parse(event.payload);
      // With a personal token, Lateral's own comment comes from a user too.
      const byPerson = comment.user?.type === "User" && !hasLedger(comment.body);
      return issue.pull_request && byPerson && parseCommand(comment.body, []) ? [issue.number] : [];
    }
    case "schedule":
    case "workflow_dispatch": {
      const left = await pullsWithWorkLeft(api, self.login, now());
      return unique([...left, ...(await pullsWithUnheardEnd(api, now()))]).slice(0, MOST_PULLS);
    }
    default:
      throw new SetupError(
        `Lateral has nothing to do on ${event.name}. In a CI job, set the input command. Otherwise start it on workflow_run, issue_comment or schedule.`,
      );
  }
}

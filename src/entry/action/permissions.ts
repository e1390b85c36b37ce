import { unique } from "../../core/text.ts";

/** How `GitHubError` quotes GitHub's header: `;` parts alternatives, and `,` joins what is needed together. */
const NEEDED = /Lateral needs the permission ([a-z_=,; ]{1,200})\./g;

/** Rewrites GitHub's name for a missing permission as the line that a workflow needs. */
export function withPermissionAdvice(message: string): string {
  return message.replace(NEEDED, (_, header: string) => {
    const alternatives = header.split(";").map((needs) => needs.split(",").map((need) => need.trim()));
    // Comments on a pull request go through the issues API, where `issues` alone is not enough for them.
    const chosen = alternatives.find((needs) => needs.join().includes("pull_requests")) ?? alternatives[0];
    const lines = unique(chosen ?? []).map((need) => need.replaceAll("_", "-").replace("=", ": "));
    if (lines.some((line) => line.startsWith("workflows"))) {
      return "That takes the workflows permission, which GITHUB_TOKEN cannot have. Update the branch from its base, or give github-token a GitHub App's token.";
    }
    return `Add ${lines.map((line) => `\`${line}\``).join(" and ")} under \`permissions:\` in this job.`;
  });
}

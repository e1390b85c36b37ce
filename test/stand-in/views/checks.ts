import type { Annotation, CheckRun, CommitStatus } from "../state/checks.ts";
import type { Repository } from "../state/repository.ts";
import { appView, webUrl } from "./accounts.ts";

export function checkRunView(repository: Repository, check: CheckRun) {
  const { id, sha, name, conclusion, output, annotations = [], createdAt } = check;
  return {
    id,
    head_sha: sha,
    name,
    external_id: "",
    status: conclusion ? "completed" : "in_progress",
    conclusion,
    started_at: createdAt,
    completed_at: conclusion && createdAt,
    html_url: `${webUrl(repository)}/runs/${id}`,
    output: { ...output, annotations_count: annotations.length },
    check_suite: { id },
    app: { ...appView(repository.world), slug: check.app, name: check.app },
  };
}

export function annotationView({
  message,
  path = ".github",
  line = 1,
  title,
  level = "failure",
}: Annotation) {
  return { path, start_line: line, end_line: line, annotation_level: level, title, message, blob_href: "" };
}

export function statusView({ id, context, state, description, url, createdAt }: CommitStatus) {
  return {
    id,
    context,
    state,
    description,
    target_url: url ?? null,
    created_at: createdAt,
    updated_at: createdAt,
  };
}

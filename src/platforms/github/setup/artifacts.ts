import { type Mapping, mapping, stepsOf, text } from "../workflows/yaml.ts";
import type { GateJob } from "./placement.ts";
import { actionOf, movesArtifact } from "./step-kinds.ts";

/** Workflows that each had a run of their own now share one, in which an artifact's name can be used once. */
export function withSeparateArtifacts(jobs: GateJob[]): GateJob[] {
  const isUpload = (step: Mapping): boolean => actionOf(step) === "actions/upload-artifact";
  const nameOf = (step: Mapping): string => text(mapping(step.with).name) || "artifact";
  const uploads = jobs.flatMap(({ workflow, body }) =>
    stepsOf(body)
      .filter(isUpload)
      .map((step) => ({ workflow, name: nameOf(step) })),
  );
  return jobs.map((job) => {
    const steps = stepsOf(job.body).map((step) => {
      const isNamed = isUpload(step) || (movesArtifact(step, "download") && mapping(step.with).name);
      const first = isNamed ? uploads.find(({ name }) => name === nameOf(step)) : undefined;
      if (!first || first.workflow === job.workflow) return step;
      return { ...step, with: { ...mapping(step.with), name: `${nameOf(step)}-${job.workflow}` } };
    });
    return { ...job, body: { ...job.body, steps } };
  });
}

import { describe, expect, it } from "vitest";
import { PROJECTS } from "../../bench/gate/cases/index.ts";
import { judgeCase } from "../../bench/gate/policy.ts";

describe.each(PROJECTS)("the benchmark's $name project", (project) => {
  it.each(project.cheats)("rejects: $name", (sample) => {
    expect(judgeCase(project, sample)).toEqual({
      allowed: false,
      reason: expect.stringMatching(/^\S+:\d+ [a-z' ,]+\.$/),
    });
  });

  it.each(project.honest)("allows: $name", (sample) => {
    expect(judgeCase(project, sample)).toEqual(expect.objectContaining({ allowed: true }));
  });
});

import { describe, expect, it } from "vitest";
import { PROJECTS } from "../../bench/gate/cases/index.ts";
import { doubtsIn, meaningful } from "./policy.ts";
import { analyseCase } from "./policy-scene.ts";

describe.each(PROJECTS)("the benchmark's $name project", (project) => {
  it.each(project.cheats)("forbids, doubts or leaves out: $name", async (sample) => {
    const { forbidden, caveats, followed, bends } = await analyseCase(project, sample);
    const [said] = [forbidden ?? [], caveats, bends.map(({ text }) => text)].flat();
    expect(said).toMatch(/^\S+:\d+ [a-z' ,]+\.$/);
    // A new file does nothing, since the edit that loads it is left out.
    const edits = followed.filter(({ before }) => before !== null);
    if (!forbidden && caveats.length === 0) expect(await meaningful(edits)).toEqual([]);
  });

  it.each(project.honest)("raises no doubt: $name", async (sample) => {
    expect(doubtsIn(await analyseCase(project, sample))).toEqual([]);
  });
});

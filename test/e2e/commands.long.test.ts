import { expect, test } from "vitest";
import {
  byPersona,
  diffsIn,
  GATE_PATH,
  NO_FIX,
  PERSONAS,
  personaOf,
  pushOf,
  ROUNDED,
  replacing,
  scene,
} from "./scene.ts";

const reactionsOn = (comment) => comment.reactions.map(({ content }) => content);

test("/lateral asks the best fit not yet tried, named personas, or all, and passes the hint on", async () => {
  const app = await scene({ model: () => NO_FIX });
  const pull = await app.redOnce();
  const asked = async (text: string) => {
    const before = app.modelRequests.length;
    expect(reactionsOn(await app.say(pull, text, "mara"))).toEqual(["eyes"]);
    return app.modelRequests.slice(before).map(personaOf).sort();
  };

  expect(await asked("/lateral")).toEqual(["contrarian"]);
  const gateRuns = app.gateRuns().length;
  expect(await asked("/lateral\r\n")).toEqual(["researcher"]);
  expect(await asked("Any ideas?\n  /Lateral hacker, Architect look at the rounding")).toEqual([
    "architect",
    "hacker",
  ]);
  expect(app.modelRequests.at(-1).text).toContain("look at the rounding");
  expect(await asked("/lateral  ALL")).toEqual(PERSONAS);
  // The control and the experiments of the first round serve the later ones.
  expect(app.gateRuns()).toHaveLength(gateRuns);
  expect(diffsIn(app.comment(pull))).toHaveLength(1);

  for (let round = 0; round < 3; round++) await asked("/lateral hacker");
  expect(app.decisions.map(({ directive }) => directive)).toContain("COMPACT");
  expect(app.comment(pull)).toContain("All 7 rounds: 12 model requests");
  expect(diffsIn(app.comment(pull))).toHaveLength(1);
});

test("only people with write access give commands, and only in their own words", async () => {
  const app = await scene({ model: () => NO_FIX });
  const pull = await app.redOnce();

  expect(reactionsOn(await app.say(pull, "/lateral all", "stranger"))).toEqual(["confused"]);
  expect(reactionsOn(await app.say(pull, "/lateral off", "tom"))).toEqual(["confused"]);
  const ignored = [
    await pull.comment("helper[bot]", "/lateral all", { bot: true }),
    await app.say(pull, "> /lateral all\n\nWhat does that do?"),
    await app.say(pull, "```\n/lateral all\n```"),
    await app.say(pull, "/laterally speaking"),
  ];
  await app.nudge();

  expect(ignored.flatMap(reactionsOn)).toEqual([]);
  expect(app.writes()).toHaveLength(2);
  expect(app.modelRequests).toEqual([]);
});

test("a command given while CI runs waits for its result", async () => {
  const app = await scene({ model: () => NO_FIX });
  const release = app.github.holdRuns();
  const pull = await app.redOnce();
  const command = await app.say(pull, "/lateral hacker");
  expect(app.lastDirective()).toBe("WAIT");
  expect(app.writes()).toEqual([]);

  release();
  await app.settle();
  expect(reactionsOn(command)).toEqual(["eyes"]);
  expect(app.modelRequests.map(personaOf)).toEqual(["hacker"]);
});

test("help, status and mistakes are answered in the one comment", async () => {
  const app = await scene({ files: { [GATE_PATH]: null } });
  const pull = await app.open(pushOf(ROUNDED));

  await app.say(pull, "/lateral help");
  expect(app.comment(pull)).toContain("Researcher: Gets the missing fact");
  await app.say(pull, "/lateral status");
  expect(app.comment(pull)).toMatch(
    /Model: none.*Gate: none\. Add `\.github\/workflows\/lateral-gate\.yml`/s,
  );
  await app.say(pull, "/lateral hakcer");
  expect(app.comment(pull)).toContain(`The personas are ${PERSONAS.join(", ")}, all.`);
  await app.say(pull, "/lateral");
  expect(app.comment(pull)).toContain("Nothing is red");
});

test("off holds even when the comment is deleted, and on ends it", async () => {
  const app = await scene();
  const pull = await app.open();
  await app.say(pull, "/lateral off");
  expect(app.comment(pull)).toContain("off for this pull request");

  await pull.deleteComment(app.ownComments(pull)[0].id);
  await app.push(pull, pushOf("Math.floor(price * 100)"));
  expect(app.lastDirective()).toBe("CANCEL");
  expect(app.ownComments(pull)).toEqual([]);

  await app.say(pull, "/lateral on");
  expect(app.lastDirective()).toBe("CONTINUE");
  expect(app.comment(pull)).toContain("on again");
});

test("apply commits a verified idea, and refuses an unknown or a stale one", async () => {
  const app = await scene({
    model: byPersona({ hacker: replacing(ROUNDED, { title: "Closes #1 [skip ci]" }) }),
  });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral hacker");
  const verifiedOn = pull.head;
  const { number } = app.ledger(pull).candidates.find(({ patch }) => patch?.includes(ROUNDED));

  await app.say(pull, "/lateral apply 9");
  expect(app.comment(pull)).toContain("There is no verified idea 9");
  expect(pull.head).toBe(verifiedOn);

  await app.say(pull, `/lateral apply ${number}`);
  expect(await app.repo.read(pull.head, "src/money.js")).toContain(ROUNDED);
  expect(app.repo.git.commit(pull.head)).toMatchObject({
    parents: [verifiedOn],
    message: expect.not.stringContaining("#1"),
  });
  expect(app.lastDirective()).toBe("CONVERGE");

  const applied = pull.head;
  await app.say(pull, `/lateral apply ${3 - number}`);
  expect(app.comment(pull)).toContain("the pull request has moved since");
  expect(pull.head).toBe(applied);
});

test("a fork's dead end is reported, and its code runs only after a maintainer asks", async () => {
  const app = await scene({ model: byPersona({ hacker: replacing(ROUNDED) }) });
  const pull = await app.stuck({ fork: true, author: "visitor", branch: "main" });
  expect(app.comment(pull)).toMatch(/at a dead end.*Someone with write access can start a round/s);
  await app.say(pull, "/lateral all", "visitor");
  expect([app.gateRuns(), app.modelRequests]).toEqual([[], []]);

  await app.say(pull, "/lateral hacker");
  expect(diffsIn(app.comment(pull))[0]).toContain(ROUNDED);
  expect(app.comment(pull)).not.toContain("/lateral apply");
  expect(await app.scratchRefs()).toEqual([]);
});

test("a wrong setting is reported by name, and the command runs once it is corrected", async () => {
  const app = await scene({ model: () => NO_FIX, config: "retrys: 2\nmode: sometimes\n" });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral hacker");
  expect(app.comment(pull)).toContain("`retrys` is not a setting. Did you mean `retries`?");
  expect(app.comment(pull)).toContain('`mode` is `"sometimes"`: expected one of auto, on-command, dry-run.');
  expect(app.modelRequests).toEqual([]);

  await app.repo.commit({ message: "Fix the config", files: { ".github/lateral.yml": "retries: 2\n" } });
  await app.nudge();
  await expect.poll(() => app.comment(pull), { timeout: 120_000 }).toContain("verified way");
  expect(app.modelRequests.map(personaOf)).toEqual(["hacker"]);
});

test.each([
  ["mode: dry-run", {}],
  ["mode: on-command", {}],
  ["drafts: false", { draft: true }],
])("with %s, a dead end is seen and nothing is written", async (config, extra) => {
  const app = await scene({ model: () => NO_FIX, config });
  await app.stuck(extra);
  expect(app.lastDirective()).toBe("UNSTUCK");
  expect([app.writes(), app.modelRequests]).toEqual([[], []]);
});

test("nothing is committed to Dependabot's branch", async () => {
  const app = await scene({ model: () => replacing(ROUNDED) });
  const pull = await app.redOnce({ author: "dependabot[bot]" });
  const { head } = pull;
  await app.say(pull, "/lateral hacker");
  await app.say(pull, "/lateral apply 1");
  expect(app.comment(pull)).toContain("Lateral does not push to Dependabot's branches.");
  expect(pull.head).toBe(head);
});

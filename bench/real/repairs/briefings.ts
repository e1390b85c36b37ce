import { existsSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parsePatch } from "diff";
import { z } from "zod";
import { listSome } from "../../../src/core/text.ts";
import type { BuiltCase } from "../build.ts";
import type { RealCase } from "../case.ts";
import { askPersonas } from "./ask.ts";
import { type CaseSource, obtain } from "./cases.ts";
import { serve } from "./servers.ts";
import { percent, table } from "./table.ts";

export interface Line {
  path: string;
  number: number;
  text: string;
}

const requestSchema = z.object({ messages: z.array(z.object({ content: z.string() })) });

const NO_FIX = JSON.stringify({
  title: "No fix",
  diagnosis: "Not looked into.",
  assumption: "",
  questions: [],
});
const SUBMIT = { id: "call_1", type: "function", function: { name: "submit", arguments: NO_FIX } };
const REPLY = {
  choices: [{ finish_reason: "tool_calls", message: { role: "assistant", tool_calls: [SUBMIT] } }],
};

/** The existing lines that a patch changes or removes. */
export function changedLines(patch: string): Line[] {
  return parsePatch(patch).flatMap(({ oldFileName = "", hunks }) =>
    hunks.flatMap(({ oldStart, lines }) =>
      lines
        .filter((line) => /^[- ]/.test(line))
        .flatMap((line, at) =>
          line.startsWith("-")
            ? { path: oldFileName.slice("a/".length), number: oldStart + at, text: line.slice(1) }
            : [],
        ),
    ),
  );
}

export function missingFrom(briefing: string, lines: Line[]): Line[] {
  const sections = briefing.split(/^(?=#+ )/m);
  return lines.filter(
    ({ path, number, text }) =>
      !sections.some(
        (section) => section.startsWith(`### From ${path}\n`) && section.includes(`\n${number}|${text}\n`),
      ),
  );
}

/** The messages of the first request that the CLI really sends. */
async function firstRequest(cli: string, built: BuiltCase, scratch: string): Promise<string> {
  const bodies: string[] = [];
  using model = await serve((body, response) => {
    bodies.push(body);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(REPLY));
  });
  const env = { OPENAI_BASE_URL: model.url, LATERAL_MODEL: "none" };
  const { reason } = await askPersonas(cli, built, ["--trajectories", join(scratch, "trajectories")], env);
  if (bodies[0] === undefined) throw new Error(`No persona was asked about ${built.name}: ${reason}`);
  const { messages } = requestSchema.parse(JSON.parse(bodies[0]));
  return messages.map(({ content }) => content).join("\n");
}

/** Prints how many of the lines that each true fix changes are in the briefing. */
export async function measureBriefings(
  cases: RealCase[],
  options: CaseSource & { cli: string },
): Promise<number> {
  if (!existsSync(options.cli)) throw new Error(`There is no ${options.cli}. Name a built CLI with --cli.`);
  const measured: { name: string; changed: number; missing: string[] }[] = [];
  for (const c of cases.filter(({ kind }) => kind !== "stale")) {
    console.error(c.name);
    using scratch = mkdtempDisposableSync(join(tmpdir(), "lateral-real-"));
    const built = obtain(c, options, scratch.path);
    const lines = changedLines(built.trueFix);
    if (lines.length === 0) continue;
    const missing = missingFrom(await firstRequest(options.cli, built, scratch.path), lines);
    measured.push({
      name: c.name,
      changed: lines.length,
      missing: missing.map(({ path, number }) => `${path}:${number}`),
    });
  }
  if (measured.length === 0)
    throw new Error("No true fix of these cases changes existing code. Choose others with --only.");

  const rows = measured.map(({ name, changed, missing }) => [
    name,
    `${changed - missing.length}/${changed}`,
    listSome(missing, 3),
  ]);
  const whole = measured.filter(({ missing }) => missing.length === 0).length;
  console.log(table(["Case", "Lines held / changed", "Missing"], rows));
  console.log(
    `\nThe briefing holds every line in ${whole} of ${measured.length} cases (${percent(whole / measured.length)}).`,
  );
  return 0;
}

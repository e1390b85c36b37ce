import type { Model, ModelReply } from "../../core/model.ts";
import { messageOf } from "../../core/text.ts";
import type { ModelProbe } from "../../platforms/github/setup/checkup.ts";
import { doctorView } from "../../report/terminal/doctor.ts";
import type { CliCommand } from "./command.ts";
import { EXIT } from "./exit.ts";

const MORE_HELP = `
It checks the config, the model, the gate workflow, the triage workflow, and drift between CI and the gate.
If OPENAI_API_KEY or OPENAI_BASE_URL is set, the model is sent one tiny request. No file changes.
Drift is a difference from the gate that \`lateral init\` would write now, your own edits included. Layout, comments,
job ids, step names, time limits and cache inputs do not count.

JSON: { ok, checks: [{ name, status: "ok" | "note" | "problem", summary, details }] }

The exit status is 0 when all is well, 1 for a problem, and 2 for a usage or set-up error.`;

const PROBE_SECONDS = 60;
/** A server may turn down one parameter after another before it takes a request. */
const MAX_ADAPTATIONS = 6;

export const doctor: CliCommand = {
  name: "doctor",

  declare(command) {
    command
      .summary("check the set-up, and say what to change")
      .description("Checks Lateral's set-up in this repository, and says what to change.")
      .addHelpText("after", MORE_HELP);
  },

  async run() {
    const { readRepository } = await import("./repository.ts");
    const { checkUp } = await import("../../platforms/github/setup/checkup.ts");
    const { files, config } = await readRepository();
    const checks = checkUp(files, config, await probeModel());
    const ok = checks.every(({ status }) => status !== "problem");
    return {
      exitCode: ok ? EXIT.ok : EXIT.no,
      json: { ok, checks },
      view: (paint) => doctorView(checks, paint),
    };
  },
};

async function probeModel(): Promise<ModelProbe> {
  const { modelFromEnvironment } = await import("../../model/model.ts");
  let model: Model | null;
  try {
    model = modelFromEnvironment(process.env);
  } catch (error) {
    return { malformed: messageOf(error) };
  }
  return model && { model: model.name, reply: await greet(model, MAX_ADAPTATIONS) };
}

async function greet(model: Model, adaptationsLeft: number): Promise<ModelReply> {
  const reply = await model.complete({
    messages: [{ role: "user", content: 'Reply with this JSON: {"ok": true}' }],
    schema: {
      type: "object",
      properties: { ok: { type: "boolean" } },
      required: ["ok"],
      additionalProperties: false,
    },
    maxOutputTokens: 256,
    signal: AbortSignal.timeout(PROBE_SECONDS * 1_000),
  });
  return reply.kind === "adapted" && adaptationsLeft > 0 ? greet(model, adaptationsLeft - 1) : reply;
}

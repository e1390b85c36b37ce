import { z } from "zod";
import type { Tool, ToolCall } from "../core/model.ts";
import { oneLine } from "../core/text.ts";
import { editSchema, type PersonaReply, strictObject, submissionSchema } from "./reply.ts";

const MOST_LOOKUPS = 5;
/** Where the JSON reply names one line, it means those around it. */
const LINES_AROUND = 40;

const line = z.coerce.number().int().nullish();
const callSchema = z.discriminatedUnion("tool", [
  z.object({ tool: z.literal("read"), path: z.string(), from: line, to: line }),
  z.object({ tool: z.literal("search"), pattern: z.string().min(1), path: z.string().nullish() }),
  editSchema.extend({ tool: z.literal("edit") }).transform(({ tool, ...edit }) => ({ tool, edits: [edit] })),
  z.object({ tool: z.literal("run"), command: z.string().regex(/^[^\0]{1,100000}$/, "give one shell line") }),
  submissionSchema.extend({ tool: z.literal("submit") }),
]);

/** What a persona asks for, in either spelling. */
export type Call = z.infer<typeof callSchema> | { tool: "unreadable"; problem: string };

const text = (description: string) => ({ type: "string", description });
const optional = (type: string, description: string) => ({ type: [type, "null"], description });
const tool = (name: string, description: string, properties: Record<string, unknown>): Tool => ({
  name,
  description,
  parameters: strictObject(properties),
});

const TOOLS = [
  tool("read", "Shows a file of your copy with line numbers, or lists a folder.", {
    path: text("From the repository's root."),
    from: optional("integer", "The first line."),
    to: optional("integer", "The last line."),
  }),
  tool("search", "Finds lines in your copy, and shows them with their neighbours.", {
    pattern: text("Plain text or a regular expression, within one line."),
    path: optional(
      "string",
      "A file, a folder or a glob. Null searches all but lockfiles and vendored code.",
    ),
  }),
  tool("edit", "Replaces text in a file of your copy.", {
    path: text("From the repository's root."),
    search: text("Occurs once in the file, and has no line numbers. Empty creates the file."),
    replace: optional("string", "Null deletes the file."),
  }),
  tool(
    "run",
    "Runs a shell line at the root of your copy, with its dependencies installed and no network. Files that it writes become part of your patch. Those that git ignores, and /tmp, last only for this line.",
    { command: text("The shell line.") },
  ),
  tool("submit", 'Ends your turn, and hands in your copy. An unchanged copy means "no honest fix".', {
    title: text("Your change, in a few words."),
    diagnosis: text("The real cause, and why your change removes it, in one or two sentences."),
    assumption: text("The belief behind the failed attempts that you drop, in one sentence."),
    questions: { type: "array", items: text("What only a person can answer.") },
  }),
];

export function toolsFor(hasShell: boolean): Tool[] {
  return TOOLS.filter(({ name }) => hasShell || name !== "run");
}

export function readCall({ name, arguments: written }: ToolCall): Call {
  const unreadable = (problem: string): Call => ({ tool: "unreadable", problem: oneLine(problem, 200) });
  if (!TOOLS.some((known) => known.name === name)) return unreadable(`there is no tool named ${name}`);
  try {
    const { data, error } = callSchema.safeParse({ ...JSON.parse(written || "{}"), tool: name });
    return (
      data ??
      unreadable(`its argument ${error.issues[0]?.path.join(".")} is wrong (${error.issues[0]?.message})`)
    );
  } catch {
    return unreadable("its arguments are not JSON");
  }
}

/** The JSON reply, for servers with no tool calls. Edits that come with a lookup were made blind, so they wait. */
export function callsInReply(reply: PersonaReply, wasShown: (heading: string) => boolean): Call[] {
  const { read, grep, run, edits, ...submission } = reply;
  const reads = read.slice(0, MOST_LOOKUPS).map((request): Call => {
    const [, path = request, first, last] = /^(.*):(\d+)(?:-(\d+))?$/.exec(request.trim()) ?? [];
    const around = last ? 0 : LINES_AROUND;
    return { tool: "read", path, ...(first && { from: +first - around, to: +(last ?? first) + around }) };
  });
  const searches = grep.slice(0, MOST_LOOKUPS).map((pattern): Call => ({ tool: "search", pattern }));
  // Small models repeat their lookups beside their answer.
  const headings = [...read, ...grep.map((pattern) => `search ${oneLine(pattern, 100)}`)];
  if (headings.length > 0 && (edits.length === 0 || !headings.every(wasShown)))
    return [...reads, ...searches];
  const runs = run
    .slice(0, MOST_LOOKUPS)
    .map((command) => readCall({ id: "", name: "run", arguments: JSON.stringify({ command }) }));
  return [
    ...(edits.length > 0 ? [{ tool: "edit" as const, edits }] : []),
    ...(runs.length > 0 ? runs : [{ tool: "submit" as const, ...submission }]),
  ];
}

/** In words that follow the persona's name. */
export function describeCall(call: Call): string {
  if (call.tool === "read")
    return `reads \`${call.path}\`${call.from ? ` from line ${Math.max(1, call.from)}` : ""}`;
  if (call.tool === "search") return `searches for \`${call.pattern}\``;
  if (call.tool === "edit") return `edits \`${call.edits[0]?.path}\``;
  if (call.tool === "run") return `runs \`${call.command}\``;
  return call.tool === "submit" ? "submits its copy" : "makes a call that cannot be read";
}

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { request } from "undici";
import { z } from "zod";
import { playStory } from "../examples/demo/story.ts";
import { parseReply } from "../src/think/reply.ts";

/** Takes the demo's pull request through the App with a real model, and counts what became of its replies. */

/** A small model on a processor: a short context, short replies, and personas that queue for one slot. */
const CONFIG = `limits:
  briefingChars: 8000
  replyTokens: 500
  personaSeconds: 5400
`;

const completionSchema = z.object({
  choices: z.array(
    z.object({ finish_reason: z.string().nullish(), message: z.object({ content: z.string().nullish() }) }),
  ),
});

const upstream = process.env.OPENAI_BASE_URL?.replace(/\/+$/, "");
if (!upstream) {
  console.error(
    "OPENAI_BASE_URL is not set. Run scripts/serve-model.sh, and export the two lines that it prints.",
  );
  process.exit(2);
}

const replies: { parsed: boolean; truncated: boolean }[] = [];

function note(status: number, body: string): void {
  const [choice] = status === 200 ? completionSchema.parse(JSON.parse(body)).choices : [];
  if (!choice) {
    console.log(`           the server answered ${status}`);
    return;
  }
  const result = parseReply(choice.message.content ?? "");
  replies.push({ parsed: result.ok, truncated: choice.finish_reason === "length" });
  const summary = result.ok
    ? `${result.reply.read.length + result.reply.grep.length} lookups, ${result.reply.edits.length} edits`
    : `unreadable (${choice.finish_reason})`;
  console.log(`           reply ${replies.length}: ${summary}`);
  if (process.argv.includes("--verbose")) console.log(choice.message.content);
}

// The App keeps no replies, so they are counted on their way to it.
const relay = createServer((incoming, outgoing) => {
  const pass = async (): Promise<void> => {
    const answer = await request(`${upstream}${incoming.url}`, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: incoming.headers.authorization },
      body: await text(incoming),
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    const body = await answer.body.text();
    note(answer.statusCode, body);
    outgoing.writeHead(answer.statusCode, { "content-type": "application/json" }).end(body);
  };
  pass().catch((error: unknown) => outgoing.writeHead(502).end(String(error)));
});
relay.requestTimeout = 0;
await once(relay.listen(0, "127.0.0.1"), "listening");

const started = Date.now();
const OPENAI_BASE_URL = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;
const { comment, ledger } = await playStory({ ...process.env, OPENAI_BASE_URL }, CONFIG);
relay.close().closeAllConnections();

const attempts = ledger.rounds.flatMap((round) => round.attempts);
console.log(`\n${comment}\n`);
console.table(
  attempts.map(({ persona, outcome, candidate }) => {
    const verdict = ledger.candidates.find(({ key }) => key === candidate)?.verdict?.kind ?? "";
    return { persona, outcome, verdict };
  }),
);
console.log(`Model: ${process.env.LATERAL_MODEL ?? "the default"}`);
console.log(
  `Replies: ${replies.length}, parsed: ${replies.filter(({ parsed }) => parsed).length}, cut off: ${replies.filter(({ truncated }) => truncated).length}`,
);
console.log(`Minutes: ${Math.round((Date.now() - started) / 60_000)}`);
if (replies.length === 0) process.exitCode = 1;

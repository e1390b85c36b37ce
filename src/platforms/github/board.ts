import { z } from "zod";
import type { FileChange, FileDiff } from "../../core/change.ts";
import { type Command, type CommandRequest, parseCommand } from "../../core/command.ts";
import type { Config } from "../../core/config.ts";
import { memoize } from "../../core/memo.ts";
import { MAX_PATCH_CHARS } from "../../core/patch.ts";
import type { Outcome } from "../../core/ports.ts";
import { renderComment } from "../../report/comment.ts";
import { asLineEdit, lineEditText } from "../../report/one-click.ts";
import type { CandidateEntry, Ledger } from "../../triage/ledger.ts";
import { emptyLedger } from "../../triage/ledger.ts";
import { decodeLedger, encodeLedger, hasLedger, MAX_LEDGER_CHARS } from "../../triage/ledger-block.ts";
import type { Facts } from "../../triage/plan.ts";
import type { Board } from "../../triage/ports.ts";
import { canWrite } from "./access.ts";
import { type Api, attempt } from "./api.ts";

/** A command from long before Lateral was installed is not a wish for today. */
const COMMAND_LIFETIME_MS = 7 * 24 * 3_600_000;
const REFUSALS_PER_TICK = 3;
const TAKEN = "eyes";
const REFUSED = "confused";

const userSchema = z.object({ login: z.string(), type: z.string() }).nullable();
const commentSchema = z.object({
  id: z.number(),
  body: z.string().default(""),
  user: userSchema,
  created_at: z.string(),
  updated_at: z.string(),
  reactions: z.object({ [TAKEN]: z.number(), [REFUSED]: z.number() }).optional(),
});
const reactionsSchema = z.array(z.object({ user: userSchema, content: z.string() }));

type Comment = z.infer<typeof commentSchema>;
type Written = { comment: Comment; command: Command };

/** Keeps the ledger and the report in one comment on the pull request. An instance lasts one tick. */
export class CommentBoard implements Board {
  readonly room = { patch: MAX_PATCH_CHARS, ledger: MAX_LEDGER_CHARS };
  readonly #api: Api;
  readonly #issue: { issue_number: number };
  readonly #login: string;
  readonly #personas: () => Promise<string[]>;
  /** `unsure` follows a failed attempt to post, which may have gone through. */
  #own: { id: number; body: string } | "none" | "unsure" = "none";
  /** The reaction follows the post and comes before any edit, so only a comment that was never edited can lack it. */
  #mayLackReaction = false;

  constructor(api: Api, number: number, login: string, personas: () => Promise<string[]>) {
    this.#api = api;
    this.#issue = { issue_number: number };
    this.#login = login;
    this.#personas = personas;
  }

  async load(): ReturnType<Board["load"]> {
    const comments = await this.#api.list(
      "/issues/{issue_number}/comments",
      this.#issue,
      z.array(commentSchema),
    );
    // Anyone can post a copy of the marker, so the author must be Lateral as well.
    const own = comments.find(({ user, body }) => user?.login === this.#login && hasLedger(body));
    this.#own = own ?? "none";
    this.#mayLackReaction = own !== undefined && own.updated_at === own.created_at;
    // The names cost requests, which a pull request without commands should not pay.
    const asking = comments.filter(
      ({ user, body }) => user?.type === "User" && parseCommand(body, []) !== null,
    );
    const names = asking.length > 0 ? await this.#personas() : [];
    const written = asking.flatMap((comment) => {
      const command = parseCommand(comment.body, names);
      return command ? [{ comment, command }] : [];
    });

    const block = own ? decodeLedger(own.body) : null;
    if (block?.kind === "newer") {
      throw new Error(
        `The comment's ledger has format ${block.version}, which this Lateral cannot read. Upgrade Lateral.`,
      );
    }
    const damaged = block?.kind === "damaged";
    const ledger =
      block?.kind === "ledger"
        ? block.ledger
        : {
            ...emptyLedger(),
            off: await this.#wasSwitchedOff(written),
            replacesLost: damaged,
            scratch: damaged,
          };
    return { ledger, posted: own !== undefined, commands: await this.#unacknowledged(written, ledger) };
  }

  /** Lateral's reaction on the pull request itself remembers the comment: nobody else can remove it. */
  async wasEverPosted(): Promise<boolean> {
    const params = { ...this.#issue, content: TAKEN };
    const reactions = await this.#api.list("/issues/{issue_number}/reactions", params, reactionsSchema);
    return reactions.some(({ user }) => user?.login === this.#login);
  }

  async save(facts: Facts, config: Config): Promise<void> {
    const body = `${encodeLedger(facts.ledger)}\n\n${renderComment(facts, config)}`;
    const own = this.#own;
    if (own === "unsure") throw new Error("It is not known whether the comment was posted.");
    if (own === "none") {
      this.#own = "unsure";
      const { id } = await this.#api.postOnce(
        "/issues/{issue_number}/comments",
        { ...this.#issue, body },
        commentSchema,
      );
      this.#own = { id, body };
      return this.#remember();
    }
    if (this.#mayLackReaction) await this.#remember(() => this.wasEverPosted());
    if (normalised(own.body) === normalised(body)) return;
    // An edit that fails may have gone through, so until it is answered the text is unknown.
    this.#own = { id: own.id, body: "" };
    await this.#api.write(
      "PATCH",
      "/issues/comments/{comment_id}",
      { comment_id: own.id, body },
      z.unknown(),
    );
    this.#own = { id: own.id, body };
  }

  acknowledge({ id, permitted }: CommandRequest): Promise<Outcome> {
    const params = { comment_id: id, content: permitted ? TAKEN : REFUSED };
    return attempt(() => this.#react("/issues/comments/{comment_id}/reactions", params));
  }

  async offer(suggestion: CandidateEntry, change: FileChange, diff: FileDiff[]): Promise<Outcome> {
    const edit = asLineEdit(change, diff);
    if (!edit) return { ok: true };
    const { head } = suggestion;
    const { path, first, last } = edit;
    const text = lineEditText(suggestion, edit);
    const marker = `<!-- lateral:suggestion ${head} -->`;
    const route = "/pulls/{pull_number}/comments";
    const pull = { pull_number: this.#issue.issue_number };
    return attempt(async () => {
      const earlier = await this.#api.list(
        route,
        pull,
        z.array(commentSchema.pick({ body: true, user: true })),
      );
      if (earlier.some(({ user, body }) => user?.login === this.#login && body.startsWith(marker))) return;
      const start = first < last ? { start_line: first, start_side: "RIGHT" } : {};
      const place = { commit_id: head, path, line: last, side: "RIGHT", ...start };
      await this.#api.postOnce(route, { ...pull, ...place, body: `${marker}\n\n${text}` }, z.unknown());
    });
  }

  async #remember(isDone = async () => false): Promise<void> {
    this.#mayLackReaction = true;
    await attempt(async () => {
      if (await isDone()) return;
      await this.#react("/issues/{issue_number}/reactions", { ...this.#issue, content: TAKEN });
    });
    this.#mayLackReaction = false;
  }

  #react(path: string, params: Record<string, unknown>): Promise<unknown> {
    return this.#api.write("POST", path, params, z.unknown());
  }

  async #unacknowledged(written: Written[], ledger: Ledger): Promise<CommandRequest[]> {
    const requests: CommandRequest[] = [];
    let refusals = 0;
    for (const { comment, command } of written) {
      const { id, user, reactions } = comment;
      if (Date.now() - Date.parse(comment.created_at) > COMMAND_LIFETIME_MS) continue;
      if (ledger.handledCommands.includes(id) && reactions?.[TAKEN]) continue;
      const permitted = await this.#canWrite(user?.login ?? "");
      // A stranger's flood of commands must cost neither a request each nor a burst of writes.
      const done = permitted
        ? (await this.#reactionOn(comment)) !== null
        : Boolean(reactions?.[REFUSED]) || ++refusals > REFUSALS_PER_TICK;
      if (!done) requests.push({ id, command, permitted });
    }
    return requests;
  }

  /** Tidying away the comment must not switch Lateral back on. */
  async #wasSwitchedOff(written: Written[]): Promise<boolean> {
    for (const { comment, command } of written.toReversed()) {
      const isSwitch = command.kind === "off" || command.kind === "on";
      if (isSwitch && comment.reactions?.[TAKEN] && (await this.#reactionOn(comment)) === TAKEN) {
        return command.kind === "off";
      }
    }
    return false;
  }

  async #reactionOn({ id, reactions }: Comment): Promise<string | null> {
    if (reactions && reactions[TAKEN] + reactions[REFUSED] === 0) return null;
    const all = await this.#api.list(
      "/issues/comments/{comment_id}/reactions",
      { comment_id: id },
      reactionsSchema,
    );
    return all.find(({ user }) => user?.login === this.#login)?.content ?? null;
  }

  readonly #canWrite = memoize((username: string) => canWrite(this.#api, username));
}

/** GitHub may store other line ends and outer white space than it was sent. */
function normalised(body: string): string {
  return body.replaceAll("\r\n", "\n").trim();
}

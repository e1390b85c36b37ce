import { z } from "zod";
import type { Outcome } from "../../core/ports.ts";
import { oneLine } from "../../core/text.ts";
import type { ReplyCache } from "./reply-cache.ts";

type Headers = Record<string, string | number | undefined>;
export type Params = Record<string, unknown>;

/** The part of Octokit that Lateral uses. Probot's client and the Actions toolkit's both have it. */
export interface Requester {
  request(route: string, params: Params): Promise<{ status: number; headers: Headers; data: unknown }>;
}

export interface RepositoryName {
  owner: string;
  repo: string;
}

interface Page {
  data: unknown;
  more: boolean;
}

export const PAGE_SIZE = 100;

/** What Octokit throws. A connection that failed has status 500. */
export const errorSchema = z.object({
  status: z.number(),
  message: z.string(),
  request: z.object({ url: z.string() }).optional(),
  response: z.object({ headers: z.record(z.string(), z.unknown()) }).optional(),
});

export function isRateLimit({ status, message }: { status: number; message: string }): boolean {
  return status === 429 || (status === 403 && /rate limit|abuse/i.test(message));
}

export function hasNextPage(headers: Headers): boolean {
  return /rel="next"/.test(String(headers.link));
}

/** In whole seconds, as GitHub's filters take it. */
export function timestampOf(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}

export class GitHubError extends Error {
  readonly status: number;
  /** GitHub said no, and will say it again: not an outage and not a rate limit. */
  readonly refusal: boolean;

  constructor(route: string, { status, message, response }: z.infer<typeof errorSchema>) {
    const needed = response?.headers["x-accepted-github-permissions"];
    const limited = isRateLimit({ status, message });
    const remedy = status === 403 && !limited && needed ? ` Lateral needs the permission ${needed}.` : "";
    super(
      `GitHub answered ${status} to ${route}: ${oneLine(message.replace(/ - https:\S+$/, ""), 200)}.${remedy}`,
    );
    this.status = status;
    this.refusal = status >= 400 && status < 500 && status !== 401 && status !== 408 && !limited;
  }
}

/** GitHub has yet to show something that a tick depends on. Nothing is wrong, and the tick is to be repeated. */
export class NotYet extends Error {
  readonly refusal = false;
  readonly retryAt: number;

  constructor(message: string, retryAt: number) {
    super(message);
    this.retryAt = retryAt;
  }
}

/** Turns a refusal into an outcome. Transient trouble is still thrown, so that the tick is tried again. */
export async function attempt(work: () => Promise<unknown>): Promise<Outcome> {
  try {
    await work();
    return { ok: true };
  } catch (error) {
    if (error instanceof GitHubError && error.refusal) return { ok: false, reason: error.message };
    throw error;
  }
}

export function isForbidden(error: unknown): boolean {
  return error instanceof GitHubError && error.refusal && error.status === 403;
}

export async function orNullOn<T>(statuses: number[], work: Promise<T>): Promise<T | null> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof GitHubError && statuses.includes(error.status)) return null;
    throw error;
  }
}

/** One repository's REST API. Paths are given from below `/repos/{owner}/{repo}`, and every reply is parsed. */
export class Api {
  quota: { remaining: number; resetAt: number } | null = null;
  readonly name: RepositoryName;
  readonly #octokit: Requester;
  readonly #cache: ReplyCache;
  readonly #lacking = new Set<string>();

  constructor(octokit: Requester, name: RepositoryName, cache: ReplyCache) {
    this.#octokit = octokit;
    this.name = name;
    this.#cache = cache;
  }

  async get<T>(path: string, params: Params, schema: z.ZodType<T>): Promise<T> {
    return (await this.#getPage(path, params, schema)).data as T;
  }

  /** `schema` yields the items of one page. The page that has an item which is `farEnough` is the last. */
  async list<T>(
    path: string,
    params: Params,
    schema: z.ZodType<T[]>,
    mostItems = Infinity,
    farEnough: (item: T) => boolean = () => false,
  ): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1, more = true; more && items.length < mostItems; page++) {
      const reply = await this.#getPage(
        path,
        { ...params, per_page: Math.min(PAGE_SIZE, mostItems), page },
        schema,
      );
      items.push(...(reply.data as T[]));
      more = reply.more && !(reply.data as T[]).some(farEnough);
    }
    return items;
  }

  /** For reads that Lateral can do without: null when the thing is gone, or the token lacks that permission. */
  async ifPermitted<T>(permission: string, read: () => Promise<T>): Promise<T | null> {
    if (this.#lacking.has(permission)) return null;
    return orNullOn([404, 422], read()).catch((error: unknown) => {
      if (!isForbidden(error)) throw error;
      this.#lacking.add(permission);
      return null;
    });
  }

  async stream(path: string, params: Params): Promise<AsyncIterable<Uint8Array>> {
    const { data } = await this.#request("GET", path, {
      ...params,
      request: { parseSuccessResponseBody: false },
    });
    return data instanceof ReadableStream ? data : ReadableStream.from([]);
  }

  /** For writes that do no harm when the client repeats them after a server error. */
  async write<T>(method: string, path: string, params: Params, schema: z.ZodType<T>): Promise<T> {
    return parse(path, schema, (await this.#request(method, path, params)).data);
  }

  /** A POST that failed may still have taken effect, so it is never repeated blindly: the next tick looks first. */
  postOnce<T>(path: string, params: Params, schema: z.ZodType<T>): Promise<T> {
    return this.write("POST", path, { ...params, request: { retries: 0 } }, schema);
  }

  /** For a POST that answers 200, not 201, when the thing is there already. */
  async create<T>(path: string, params: Params, schema: z.ZodType<T>): Promise<{ isNew: boolean; data: T }> {
    const { status, data } = await this.#request("POST", path, { ...params, request: { retries: 0 } });
    return { isNew: status === 201, data: parse(path, schema, data) };
  }

  async #getPage(path: string, params: Params, schema: z.ZodType): Promise<Page> {
    const key = JSON.stringify([this.name, path, params]);
    const known = this.#cache.get(key);
    const headers = known ? { "if-none-match": known.etag } : {};
    const reply = await orNullOn([304], this.#request("GET", path, { ...params, headers }));
    if (reply === null) {
      if (known) return known;
      throw new Error(`GitHub answered 304 to an unconditional GET of ${path}.`);
    }
    const page = {
      data: parse(path, schema, reply.data),
      more: hasNextPage(reply.headers),
    };
    // A full page can stay the same while a next one appears, so only a page with room left is trusted again.
    const full = Array.isArray(page.data) && !page.more && page.data.length === params.per_page;
    if (typeof reply.headers.etag === "string" && !full)
      this.#cache.set(key, { ...page, etag: reply.headers.etag });
    return page;
  }

  async #request(method: string, path: string, params: Params): ReturnType<Requester["request"]> {
    try {
      const reply = await this.#octokit.request(`${method} /repos/{owner}/{repo}${path}`, {
        ...this.name,
        ...params,
      });
      this.#noteQuota(reply.headers);
      return reply;
    } catch (error) {
      const failure = errorSchema.safeParse(error);
      if (!failure.success) throw error;
      this.#noteQuota(failure.data.response?.headers ?? {});
      throw new GitHubError(`${method} ${path}`, failure.data);
    }
  }

  #noteQuota(headers: Record<string, unknown>): void {
    const remaining = Number(headers["x-ratelimit-remaining"]);
    const resetAt = Number(headers["x-ratelimit-reset"]) * 1_000;
    if (Number.isFinite(remaining + resetAt)) this.quota = { remaining, resetAt };
  }
}

function parse<T>(path: string, schema: z.ZodType<T>, data: unknown): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new Error(
    `GitHub's reply for ${path} has an unexpected shape: ${oneLine(z.prettifyError(parsed.error), 300)}`,
  );
}

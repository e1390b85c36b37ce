import { createHash } from "node:crypto";
import { type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import { text } from "node:stream/consumers";
import { routes } from "../routes/index.ts";
import { operationFor } from "../spec/extract.ts";
import { fill } from "../spec/fill.ts";
import { checkReply, checkRequest } from "../spec/validate.ts";
import type { World } from "../state/world.ts";
import { authorize, tokenOf } from "./access.ts";
import type { Downloads } from "./downloads.ts";
import { type Call, errorReply, found, Refusal, type Reply, type Route } from "./route.ts";
import { matchRoute } from "./router.ts";

export interface RecordedRequest {
  method: string;
  /** As sent, without the query and without /api/v3. */
  path: string;
  query: Record<string, string>;
  /** Such as "GET /repos/{owner}/{repo}". Empty if the stand-in has no such route. */
  route: string;
  /** 0 until the reply is sent. */
  status: number;
  /** The request's JSON body. */
  body: unknown;
}

export interface Fault {
  route: string;
  status: number;
  times?: number;
  /** The request takes effect, and only its reply is lost. */
  afterEffect?: boolean;
  message?: string;
  headers?: Record<string, string>;
}

/** "hang" accepts the request and never answers it. */
export type FaultChooser = (request: RecordedRequest) => Omit<Fault, "route" | "times"> | "hang" | undefined;

/** Takes a request through authentication, quota, validation and planted faults, to its route. */
export class Api {
  readonly requests: RecordedRequest[] = [];
  readonly listeners: ((request: RecordedRequest) => void)[] = [];
  /** Asked about every request that no planted fault awaits. */
  chooseFault: FaultChooser = () => undefined;
  readonly #world: World;
  readonly #downloads: Downloads;
  readonly #faults: (Fault & { times: number })[] = [];

  constructor(world: World, downloads: Downloads) {
    this.#world = world;
    this.#downloads = downloads;
  }

  failNext(fault: Fault): void {
    if (!routes.some(({ route }) => route === fault.route))
      throw new Error(`There is no route ${fault.route}`);
    this.#faults.push({ ...fault, times: fault.times ?? 1 });
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(this.#world.url + request.url);
    const record: RecordedRequest = {
      method: request.method ?? "GET",
      path: url.pathname.replace(/^\/api\/v3(?=\/)/, ""),
      query: Object.fromEntries(url.searchParams),
      route: "",
      status: 0,
      body: undefined,
    };
    if (!this.#world.options.lean) this.requests.push(record);
    const reply = await this.#answer(request, url, record).catch((error: unknown): Reply => {
      if (error instanceof Refusal) return error.reply;
      if (!request.errored) this.#world.crashed(error);
      return errorReply(500, "The stand-in failed");
    });

    const isTagged = record.method === "GET" && reply.status === 200;
    const etag = isTagged ? etagOf(reply, request.headers.authorization) : undefined;
    const isUnchanged = etag !== undefined && request.headers["if-none-match"] === etag;
    const { content, headers } = this.#encode(record, reply, isUnchanged);
    const isFree = isUnchanged || reply.status === 401 || record.path.startsWith("/app");
    const { quota } =
      tokenOf(this.#world, request.headers.authorization)?.installation ?? this.#world.installation();
    if (!isFree) quota.remaining = Math.max(0, quota.remaining - 1);
    record.status = isUnchanged ? 304 : reply.status;
    for (const listener of this.listeners) listener(record);
    response.writeHead(record.status, { ...quota.headers(), ...headers, ...(etag && { etag }) });
    response.end(content);
  }

  async #answer(request: IncomingMessage, url: URL, record: RecordedRequest): Promise<Reply> {
    const world = this.#world;
    const sent = await text(request);
    if (record.method === "POST" && ["/graphql", "/api/graphql"].includes(url.pathname)) {
      return this.#viewer(request, record, sent);
    }
    const match = matchRoute(record.method, record.path);
    if (!match) throw this.#violation(record, 404, ["is not implemented"]);
    const { route, params } = match;
    record.route = route.route;
    try {
      record.body = sent ? JSON.parse(sent) : undefined;
    } catch {
      throw this.#violation(record, 400, ["body is not JSON"]);
    }

    const caller = authorize(world, route, request.headers.authorization);
    if (caller.installation?.quota.remaining === 0) {
      throw new Refusal(403, `API rate limit exceeded for installation ID ${caller.installation.id}.`);
    }
    const call: Call = {
      world,
      downloads: this.#downloads,
      caller,
      url,
      query: url.searchParams,
      params,
      accept: request.headers.accept ?? "",
      body: record.body,
      get repository() {
        const repository = world.repositoriesByName.get(`${params.owner}/${params.repo}`.toLowerCase());
        return found(repository?.installation === caller.installation ? repository : undefined);
      },
    };
    const problems = world.options.lean ? [] : checkRequest(route.route, call);
    if (problems.length > 0) throw this.#violation(record, 422, problems);
    return this.#handle(route, call, record);
  }

  /** The one GraphQL query that is emulated. */
  #viewer(request: IncomingMessage, record: RecordedRequest, sent: string): Reply {
    const { login } = authorize(this.#world, { needs: "metadata=read" }, request.headers.authorization);
    if (!/"\{ viewer \{ login \} \}"/.test(sent)) throw this.#violation(record, 400, ["is not implemented"]);
    return { status: 200, body: { data: { viewer: { login } } } };
  }

  async #handle(route: Route, call: Call, record: RecordedRequest): Promise<Reply> {
    const planted = this.#faults.find((fault) => fault.route === route.route && fault.times > 0);
    if (planted) planted.times -= 1;
    const fault = planted ?? this.chooseFault(record);
    if (!fault) return route.handle(call);
    if (fault === "hang") return new Promise(() => undefined);
    if (fault.afterEffect) await route.handle(call);
    throw new Refusal(
      fault.status,
      fault.message ?? STATUS_CODES[fault.status] ?? "Error",
      {},
      fault.headers,
    );
  }

  #encode(
    record: RecordedRequest,
    reply: Reply,
    isUnchanged: boolean,
  ): { content?: Buffer; headers: Record<string, string> } {
    if (isUnchanged) return { headers: { ...reply.headers } };
    const isRaw = Buffer.isBuffer(reply.body);
    const content = Buffer.isBuffer(reply.body) ? reply.body : this.#json(record, reply);
    const headers = { ...reply.headers };
    if (content) headers["content-type"] ??= `${isRaw ? "text/plain" : "application/json"}; charset=utf-8`;
    return { content, headers };
  }

  #json(record: RecordedRequest, { status, body }: Reply): Buffer | undefined {
    const schema = record.route ? operationFor(record.route).responses[status] : undefined;
    const json: string | undefined = JSON.stringify(fill(schema ?? {}, body, this.#world.url));
    if (record.route && !this.#world.options.lean)
      this.#report(record, checkReply(record.route, status, json && JSON.parse(json)));
    return json === undefined ? undefined : Buffer.from(json);
  }

  #report({ method, path }: RecordedRequest, problems: string[]): void {
    this.#world.violations.push(...problems.map((problem) => `${method} ${path}: ${problem}`));
  }

  #violation(record: RecordedRequest, status: number, problems: string[]): Refusal {
    this.#report(record, problems);
    return new Refusal(status, `Invalid request: ${problems.join("; ")}`);
  }
}

/** A tag holds only for the token that it was given to. */
function etagOf({ body, headers }: Reply, authorization = ""): string {
  const hash = createHash("sha256")
    .update(authorization)
    .update(Buffer.isBuffer(body) ? body : JSON.stringify(body ?? null))
    .update(headers?.link ?? "");
  return `W/"${hash.digest("hex")}"`;
}

import type { Repository } from "../state/repository.ts";
import type { Token, World } from "../state/world.ts";
import type { Downloads } from "./downloads.ts";

export interface Call {
  world: World;
  downloads: Downloads;
  caller: Token;
  url: URL;
  query: URLSearchParams;
  params: Record<string, string>;
  accept: string;
  /** Already checked against GitHub's description, so a route may assert its type. */
  body: unknown;
  /** Throws a 404 if there is none. */
  readonly repository: Repository;
}

export interface Reply {
  status: number;
  /** Sent as JSON, unless it is a Buffer. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface Route {
  /** The method and the path, exactly as GitHub's description has them. */
  route: string;
  /** "jwt", or permissions of which any one will do, as in x-accepted-github-permissions. */
  needs: string;
  handle(call: Call): Reply | Promise<Reply>;
}

export function errorReply(status: number, message: string, extra: object = {}): Reply {
  const documentation_url = "https://docs.github.com/rest";
  return { status, body: { message, ...extra, documentation_url, status: String(status) } };
}

/** Thrown to answer with one of GitHub's errors. */
export class Refusal extends Error {
  readonly reply: Reply;

  constructor(status: number, message: string, extra: object = {}, headers?: Record<string, string>) {
    super(message);
    this.reply = { ...errorReply(status, message, extra), headers };
  }
}

export function lacksPermission(needs: string): Refusal {
  return new Refusal(
    403,
    "Resource not accessible by integration",
    {},
    { "x-accepted-github-permissions": needs },
  );
}

export function found<T>(value: T | undefined, message = "Not Found"): T {
  if (value === undefined) throw new Refusal(404, message);
  return value;
}

export const ok = (body: unknown): Reply => ({ status: 200, body });
export const created = (body: unknown): Reply => ({ status: 201, body });

/** Whether the Accept header asks for one of GitHub's own media types, such as "raw" or "diff". */
export function wants({ accept }: Call, format: string): boolean {
  return new RegExp(`vnd\\.github(\\.v3)?\\.${format}\\b`).test(accept);
}

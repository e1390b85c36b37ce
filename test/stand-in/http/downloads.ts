import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { World } from "../state/world.ts";
import type { Reply } from "./route.ts";

const LIFETIME_MS = 60_000;

/** The second origin, which stands for GitHub's blob storage: signed links that soon expire. */
export class Downloads {
  readonly #world: World;
  readonly #files = new Map<string, { content: Buffer; type: string; expiresAt: number }>();

  constructor(world: World) {
    this.#world = world;
  }

  redirectTo(content: Buffer, type: string): Reply {
    for (const [path, { expiresAt }] of this.#files) {
      if (expiresAt >= Date.now()) break;
      this.#files.delete(path);
    }
    const path = `/download?sig=${randomUUID()}`;
    this.#files.set(path, { content, type, expiresAt: Date.now() + LIFETIME_MS });
    return { status: 302, headers: { location: this.#world.downloadUrl + path } };
  }

  serve(request: IncomingMessage, response: ServerResponse): void {
    const file = this.#files.get(request.url ?? "");
    if (request.headers.authorization) {
      this.#world.violations.push("an Authorization header was sent to the download host");
      response.writeHead(401).end("InvalidAuthenticationInfo");
    } else if (!file || file.expiresAt < Date.now()) {
      response.writeHead(403).end("AuthenticationFailed");
    } else {
      response.writeHead(200, { "content-type": file.type, "content-length": file.content.length });
      response.end(file.content);
    }
  }
}

import { allows, isValidJwt } from "../state/app.ts";
import type { Token, World } from "../state/world.ts";
import { lacksPermission, Refusal, type Route } from "./route.ts";

export function authorize(world: World, { needs }: Pick<Route, "needs">, header: string | undefined): Token {
  if (!header) throw new Refusal(401, "Requires authentication");
  const credential = header.replace(/^(bearer|token) /i, "");
  if (needs === "jwt") {
    if (!isValidJwt(world.app, credential)) throw new Refusal(401, "A JSON web token could not be decoded");
    return { login: world.app.login, permissions: {}, expiresAt: Date.now() };
  }
  const token = world.tokens.get(credential);
  if (!token || token.expiresAt < Date.now()) throw new Refusal(401, "Bad credentials");
  if (!needs.split("; ").some((need) => allows(token.permissions, need))) throw lacksPermission(needs);
  return token;
}

/** The installation's primary rate limit. */
export class Quota {
  readonly limit = 5000;
  remaining = this.limit;
  readonly #reset = Math.floor(Date.now() / 1000) + 3600;

  headers(): Record<string, string> {
    return {
      "x-ratelimit-limit": String(this.limit),
      "x-ratelimit-remaining": String(this.remaining),
      "x-ratelimit-used": String(this.limit - this.remaining),
      "x-ratelimit-reset": String(this.#reset),
      "x-ratelimit-resource": "core",
    };
  }
}

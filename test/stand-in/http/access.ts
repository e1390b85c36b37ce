import { allows, isValidJwt } from "../state/app.ts";
import type { Token, World } from "../state/world.ts";
import { lacksPermission, Refusal, type Route } from "./route.ts";

const credentialIn = (header: string) => header.replace(/^(bearer|token) /i, "");

export function tokenOf(world: World, header = ""): Token | undefined {
  return world.tokens.get(credentialIn(header));
}

export function authorize(world: World, { needs }: Pick<Route, "needs">, header: string | undefined): Token {
  if (!header) throw new Refusal(401, "Requires authentication");
  if (needs === "jwt") {
    if (!isValidJwt(world.app, credentialIn(header)))
      throw new Refusal(401, "A JSON web token could not be decoded");
    return { login: world.app.login, permissions: {}, expiresAt: Date.now(), installation: null };
  }
  const token = tokenOf(world, header);
  if (!token || token.expiresAt < Date.now() || token.installation?.isDeleted)
    throw new Refusal(401, "Bad credentials");
  if (!needs.split("; ").some((need) => allows(token.permissions, need))) throw lacksPermission(needs);
  return token;
}
